slabflow_test(
  run
  SOURCES clock_test.cpp flag_values_test.cpp reporting_test.cpp
  LINK slabflow::run)
target_compile_options(run_test PRIVATE -O0)
