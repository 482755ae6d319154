slabflow_library(
  step
  SOURCES forcing_pace.cpp misfit.cpp
  DEVICE_SOURCES blow_up.cpp field_copier.cpp floor_keeper.cpp floors.cpp forcing_tables.cpp
                 launch_plan.cpp profiling.cpp projection.cpp simulation.cpp stage_kernels.cpp
                 step_limit.cpp stepper.cpp waves.cpp
  LINK slabflow::particles slabflow::statistics)
