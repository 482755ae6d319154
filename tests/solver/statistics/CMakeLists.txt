slabflow_test(statistics SOURCES budgets_test.cpp statistics_test.cpp LINK test_support)
