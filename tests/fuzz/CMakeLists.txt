# libFuzzer targets for the parsers, under AddressSanitizer and UndefinedBehaviorSanitizer:
#
#   cmake --preset cpu -B build/fuzz -DCMAKE_CXX_COMPILER=clang++-22 -DSLABFLOW_FUZZ=ON
#   cmake --build build/fuzz --target case_fuzzer sounding_fuzzer flags_fuzzer
#   mkdir -p build/fuzz/corpus
#   build/fuzz/case_fuzzer -max_total_time=60 build/fuzz/corpus cases tests/solver/case/data
#   build/fuzz/flags_fuzzer -max_total_time=60 -dict=tests/fuzz/flags.dict
#
# They need the Debian package libclang-rt-22-dev. Each finding belongs in tests/solver/case,
# or for flags in tests/solver/cli.

option(SLABFLOW_FUZZ "Build the parsers with sanitizers, and their fuzzers; needs Clang" OFF)
if(NOT SLABFLOW_FUZZ)
  # Gives the linter their compile commands.
  add_library(fuzzer_sources OBJECT EXCLUDE_FROM_ALL case_fuzzer.cpp flags_fuzzer.cpp
                                                     sounding_fuzzer.cpp)
  target_link_libraries(fuzzer_sources PRIVATE slabflow::case)
  return()
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
foreach(parser IN ITEMS case sounding)
  add_executable(${parser}_fuzzer ${parser}_fuzzer.cpp)
  target_link_libraries(${parser}_fuzzer PRIVATE slabflow::case)
  target_link_options(${parser}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
target_compile_options(slabflow_case PUBLIC ${sanitizers} -fsanitize=fuzzer-no-link -g1
                                            -D_GLIBCXX_ASSERTIONS)
target_link_options(slabflow_case PUBLIC ${sanitizers})

# The parsers are compiled in, which spares a sanitized build of the solver behind them.
add_executable(flags_fuzzer flags_fuzzer.cpp "${PROJECT_SOURCE_DIR}/solver/cli/command_line.cpp"
                            "${PROJECT_SOURCE_DIR}/solver/run/flag_values.cpp")
target_link_libraries(flags_fuzzer PRIVATE slabflow::options fmt::fmt CLI11::CLI11)
target_compile_options(flags_fuzzer PRIVATE ${sanitizers} -fsanitize=fuzzer -O1 -g1
                                            -D_GLIBCXX_ASSERTIONS)
target_link_options(flags_fuzzer PRIVATE ${sanitizers} -fsanitize=fuzzer)
