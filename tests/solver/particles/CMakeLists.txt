slabflow_test(particles SOURCES paths_test.cpp cloud_test.cpp LINK test_support RANKS 1 3)
