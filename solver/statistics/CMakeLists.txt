slabflow_library(statistics LINK slabflow::kernels)
