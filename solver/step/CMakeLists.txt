slabflow_library(
  step
  SOURCES forcing_pace.cpp misfit.cpp
  DEVICE_SOURCES blow_up.cpp floor_keeper.cpp floors.cpp forcing_tables.cpp launch_plan.cpp
                 profiling.cpp projection.cpp simulation.cpp snapshots.cpp stage_kernels.cpp
                 step_limit.cpp stepper.cpp waves.cpp
  LINK slabflow::particles slabflow::statistics)
