slabflow_library(output)
