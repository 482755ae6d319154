slabflow_library(
  statistics
  SOURCES boundary_layer.cpp energy_budget.cpp
  DEVICE_SOURCES spectra.cpp statistics.cpp
  LINK slabflow::model)
