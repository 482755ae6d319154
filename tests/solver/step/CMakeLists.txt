slabflow_test(
  step
  SOURCES agreement_test.cpp invariants_test.cpp limits_test.cpp pace_test.cpp properties_test.cpp
  LINK test_support)
slabflow_test(
  physics
  SOURCES atmosphere_test.cpp convection_test.cpp convergence_test.cpp floors_test.cpp
          large_scale_test.cpp surface_test.cpp
  LINK test_support)
slabflow_test(precision SOURCES precision_test.cpp LINK test_support)

# One thread on one rank saves its results, and several threads or ranks must agree with them.
slabflow_test(portability SOURCES portability_test.cpp LINK test_support RANKS 1 2 3 4)
slabflow_add_test(portability_threads COMMAND portability_test ENVIRONMENT OMP_NUM_THREADS=2)
set(saved "${CMAKE_CURRENT_BINARY_DIR}/one-rank")
set(several portability_threads portability_ranks2 portability_ranks3 portability_ranks4)
set_property(TEST portability_ranks1 APPEND PROPERTY ENVIRONMENT "SLABFLOW_SAVE_RESULTS=${saved}")
set_property(TEST portability_ranks1 PROPERTY FIXTURES_SETUP one_rank)
set_property(TEST ${several} APPEND PROPERTY ENVIRONMENT "SLABFLOW_CHECK_RESULTS=${saved}")
set_property(TEST ${several} PROPERTY FIXTURES_REQUIRED one_rank)
