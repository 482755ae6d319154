slabflow_library(step LINK slabflow::case slabflow::kernels)
