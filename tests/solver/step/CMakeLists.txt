slabflow_test(step SOURCES agreement_test.cpp invariants_test.cpp LINK test_support)

# One rank saves its results, and several must agree with them.
slabflow_test(portability SOURCES portability_test.cpp LINK test_support RANKS 1 2 3 4)
set(saved "${CMAKE_CURRENT_BINARY_DIR}/one-rank")
set(several portability_ranks2 portability_ranks3 portability_ranks4)
set_property(TEST portability_ranks1 APPEND PROPERTY ENVIRONMENT "SLABFLOW_SAVE_RESULTS=${saved}")
set_property(TEST portability_ranks1 PROPERTY FIXTURES_SETUP one_rank)
set_property(TEST ${several} APPEND PROPERTY ENVIRONMENT "SLABFLOW_CHECK_RESULTS=${saved}")
set_property(TEST ${several} PROPERTY FIXTURES_REQUIRED one_rank)
