slabflow_test(kernels DEVICE_SOURCES physics_test.cpp LINK slabflow::kernels)
slabflow_test(fourier DEVICE_SOURCES fourier_test.cpp LINK slabflow::kernels)

if(NOT SLABFLOW_CUDA)
  slabflow_test(lanes DEVICE_SOURCES lanes_test.cpp LINK slabflow::kernels)
endif()

if(NOT SLABFLOW_CUDA AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release")
  slabflow_python_test(vectorised test_vectorised.py)

  # Never built: the test takes its command line from compile_commands.json.
  add_library(mistakes OBJECT EXCLUDE_FROM_ALL)
  set_target_properties(mistakes PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  target_link_libraries(mistakes PRIVATE slabflow::options slabflow::kernels)
  slabflow_device_sources(mistakes mistakes.cpp)
  slabflow_python_test(mistakes test_mistakes.py)
endif()
