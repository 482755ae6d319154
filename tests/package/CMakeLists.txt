slabflow_python_test(package test_package.py)
set_property(TEST package APPEND PROPERTY ENVIRONMENT "CMAKE=${CMAKE_COMMAND}")

# Never built here: it tells the linter how to compile the example.
add_executable(canopy EXCLUDE_FROM_ALL)
slabflow_device_sources(canopy "${PROJECT_SOURCE_DIR}/examples/canopy/canopy.cpp")
target_link_libraries(canopy PRIVATE slabflow::step)
