slabflow_python_test(package test_package.py)
set_property(TEST package APPEND PROPERTY ENVIRONMENT "CMAKE=${CMAKE_COMMAND}")
