slabflow_test(kernels DEVICE_SOURCES physics_test.cpp LINK slabflow::kernels)

if(NOT SLABFLOW_CUDA AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release")
  slabflow_python_test(vectorised test_vectorised.py)
endif()
