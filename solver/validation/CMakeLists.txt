slabflow_library(validation LINK slabflow::case)
