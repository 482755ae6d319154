slabflow_library(
  validation
  SOURCES profile.cpp report.cpp validation.cpp
  LINK slabflow::case slabflow::mesh)
