slabflow_library(case LINK slabflow::mesh)
