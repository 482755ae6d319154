slabflow_library(
  model
  DEVICE_SOURCES atmosphere.cpp boundaries.cpp initial_state.cpp model.cpp requirements.cpp
                 step_inputs.cpp
  LINK slabflow::case slabflow::kernels
  PRIVATE_LINK Random123::Random123)
