slabflow_python_test(view test_view.py)
set_property(TEST view APPEND PROPERTY ENVIRONMENT
                                       "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/solver/cli")
