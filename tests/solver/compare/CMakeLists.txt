slabflow_test(compare SOURCES measure_test.cpp plan_test.cpp ranking_test.cpp
              LINK slabflow::compare)
slabflow_python_test(compare_command test_compare.py)
slabflow_python_test(plot test_plot.py)
