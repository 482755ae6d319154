slabflow_test(validation SOURCES validation_test.cpp LINK slabflow::validation)
target_compile_options(validation_test PRIVATE -O0)
