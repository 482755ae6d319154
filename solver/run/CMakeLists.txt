# On its own, so that compare and the fuzzer can have it without the run loop.
slabflow_library(flag_values SOURCES flag_values.cpp)

slabflow_library(
  run
  SOURCES branch.cpp checkpoint_search.cpp clock.cpp failure.cpp later_output.cpp output_queue.cpp
          particle_files.cpp progress.cpp recorder.cpp resumption.cpp run.cpp field_series.cpp
          start.cpp step_times.cpp stop.cpp summary.cpp
  LINK slabflow::flag_values slabflow::step slabflow::output slabflow::validation
  PRIVATE_LINK nlohmann_json::nlohmann_json)
