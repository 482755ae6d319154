slabflow_test(
  case
  SOURCES doubts_test.cpp function_test.cpp notes_test.cpp reader_test.cpp refusal_test.cpp sounding_test.cpp
  LINK slabflow::case)
target_compile_definitions(case_test PRIVATE SLABFLOW_SOURCE="${PROJECT_SOURCE_DIR}")
target_compile_options(case_test PRIVATE -O0)
