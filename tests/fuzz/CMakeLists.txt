# libFuzzer targets for the parsers, under AddressSanitizer and UndefinedBehaviorSanitizer:
#
#   cmake --preset cpu -B build/fuzz -DCMAKE_CXX_COMPILER=clang++-19 -DSLABFLOW_FUZZ=ON
#   cmake --build build/fuzz --target case_fuzzer sounding_fuzzer
#   mkdir -p build/fuzz/corpus
#   build/fuzz/case_fuzzer -max_total_time=60 build/fuzz/corpus cases tests/solver/case/data
#
# Each finding belongs in tests/solver/case.

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
foreach(parser IN ITEMS case sounding)
  add_executable(${parser}_fuzzer ${parser}_fuzzer.cpp)
  target_link_libraries(${parser}_fuzzer PRIVATE slabflow::case)
  target_link_options(${parser}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
target_compile_options(slabflow_case PUBLIC ${sanitizers} -fsanitize=fuzzer-no-link -g1
                                            -D_GLIBCXX_ASSERTIONS)
target_link_options(slabflow_case PUBLIC ${sanitizers})
