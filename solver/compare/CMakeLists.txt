slabflow_library(compare LINK slabflow::step)
