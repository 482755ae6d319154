slabflow_library(
  particles
  DEVICE_SOURCES swarm.cpp
  LINK slabflow::model
  PRIVATE_LINK Random123::Random123)
