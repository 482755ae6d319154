slabflow_library(
  cli
  SOURCES command_line.cpp
  LINK slabflow::run slabflow::compare
  PRIVATE_LINK CLI11::CLI11)
# Parsing takes no time; optimising CLI11 would only lengthen the build.
target_compile_options(slabflow_cli PRIVATE -O0)

add_executable(slabflow main.cpp)
target_link_libraries(slabflow PRIVATE slabflow::cli)
