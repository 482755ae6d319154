slabflow_library(
  mesh
  SOURCES ranks.cpp
  DEVICE_SOURCES exchange.cpp machine.cpp pinned_pool.cpp
  PRIVATE_LINK MPI::MPI_C)
