cmake_minimum_required(VERSION 4.4)
project(
  slabflow
  VERSION 0.2.0
  DESCRIPTION "Solver for horizontally periodic turbulent flow on GPUs and CPUs"
  LANGUAGES C CXX)

option(SLABFLOW_CUDA "Run on NVIDIA GPUs instead of CPU threads" OFF)
option(SLABFLOW_NATIVE "Use every instruction of this processor; off for portable binaries" ON)
option(SLABFLOW_WERROR "Treat compiler warnings as errors" OFF)
option(SLABFLOW_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SLABFLOW_VIEW_TESTS "Add the tests that need ParaView and Xvfb" OFF)

include(GNUInstallDirs)
include(cmake/compilers.cmake)
include(cmake/dependencies.cmake)
include(cmake/kokkos/choose.cmake)
include(cmake/kokkos/import.cmake)
include(cmake/targets.cmake)

add_subdirectory(mesh)
add_subdirectory(kernels)
add_subdirectory(output)
add_subdirectory(solver)

if(SLABFLOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
include(cmake/package.cmake)
