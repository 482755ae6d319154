slabflow_library(
  mesh
  SOURCES ranks.cpp
  DEVICE_SOURCES exchange.cpp machine.cpp
  PRIVATE_LINK MPI::MPI_C)
