# What the tests of the solver share, with a main() that starts the ranks and the back end.
add_library(test_support OBJECT main.cpp results.cpp samples.cpp trial.cpp)
target_link_libraries(test_support PUBLIC slabflow::step slabflow::case GTest::gmock)
