slabflow_library(
  step
  DEVICE_SOURCES blow_up.cpp launch_plan.cpp profiling.cpp projection.cpp simulation.cpp
                 snapshots.cpp stage_kernels.cpp step_limit.cpp stepper.cpp
  LINK slabflow::particles slabflow::statistics)
