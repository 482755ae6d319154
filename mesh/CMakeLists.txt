slabflow_library(mesh)
