slabflow_library(run LINK slabflow::step slabflow::output slabflow::validation)
