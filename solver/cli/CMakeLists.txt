slabflow_library(cli LINK slabflow::run slabflow::compare)
