# How a test folder declares its tests.

# Tests may run as root, and with more ranks than cores.
set(SLABFLOW_TEST_ENVIRONMENT
    RC_PARAMS=seed=1
    OMP_PROC_BIND=false
    OMP_WAIT_POLICY=passive
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1)

# Registers a command; the time limit turns a hang into a failure.
function(slabflow_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_property(TEST ${name} PROPERTY TIMEOUT 900)
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${SLABFLOW_TEST_ENVIRONMENT} ${arg_ENVIRONMENT})
endfunction()

# slabflow_test(<name> [SOURCES <file>...] [DEVICE_SOURCES <file>...] [LINK <target>...]
#               [RANKS <count>...])
#
# Builds the GoogleTest program <name>_test and registers it as one test, or with RANKS as one
# test under mpiexec for each count. A main() among the sources replaces GoogleTest's.
function(slabflow_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEVICE_SOURCES;LINK;RANKS")
  set(target ${name}_test)
  add_executable(${target} ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(${target} PRIVATE slabflow::options ${arg_LINK} fmt::fmt rapidcheck
                                          GTest::gmock GTest::gtest_main)
  if(arg_DEVICE_SOURCES)
    slabflow_device_sources(${target} ${arg_DEVICE_SOURCES})
  endif()
  if(NOT arg_RANKS)
    slabflow_add_test(${name} COMMAND ${target})
  endif()
  foreach(ranks IN LISTS arg_RANKS)
    slabflow_add_test(
      ${name}_ranks${ranks}
      COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${target}>
      ENVIRONMENT OMP_NUM_THREADS=1)
  endforeach()
endfunction()

# slabflow_python_test(<name> <file>...)
#
# Runs pytest on the files. They find the programs under test in the environment variables
# SLABFLOW, SLABFLOW_PLOT and MPIEXEC, and the build folder in SLABFLOW_BUILD.
function(slabflow_python_test name)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE files)
  slabflow_add_test(
    ${name}
    COMMAND "${SLABFLOW_PYTHON}" -B -m pytest -q -p no:cacheprovider ${files}
    ENVIRONMENT "SLABFLOW=${PROJECT_BINARY_DIR}/slabflow"
                "SLABFLOW_PLOT=${PROJECT_SOURCE_DIR}/scripts/slabflow-plot"
                "SLABFLOW_BUILD=${PROJECT_BINARY_DIR}"
                "MPIEXEC=${MPIEXEC_EXECUTABLE}")
endfunction()
