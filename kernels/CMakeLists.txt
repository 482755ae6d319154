slabflow_library(kernels LINK slabflow::mesh)
