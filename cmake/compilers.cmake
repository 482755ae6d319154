# Languages and flags. slabflow::options carries what any code that includes our headers needs;
# warnings and the processor choice apply to this project alone.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "slabflow needs GCC 16 or newer, but ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Name another in CXX, and delete "
                      "${PROJECT_BINARY_DIR}.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(SLABFLOW_CUDA)
  include("${CMAKE_CURRENT_LIST_DIR}/cuda.cmake")
endif()

find_program(SLABFLOW_CCACHE ccache)
if(SLABFLOW_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${SLABFLOW_CCACHE}")
  set(CMAKE_CUDA_COMPILER_LAUNCHER "${SLABFLOW_CCACHE}")
endif()

# Sets `result` to flags for the C++ compiler, which nvcc must be told to pass on.
function(slabflow_host_flags result)
  list(JOIN ARGN "," joined)
  set(${result} "$<$<COMPILE_LANGUAGE:CXX>:${ARGN}>"
                "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${joined}>" PARENT_SCOPE)
endfunction()

add_library(slabflow_options INTERFACE)
add_library(slabflow::options ALIAS slabflow_options)
set_target_properties(slabflow_options PROPERTIES EXPORT_NAME options)
target_compile_features(slabflow_options INTERFACE cxx_std_23)
target_include_directories(
  slabflow_options INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>"
                             "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/slabflow>")
target_link_libraries(slabflow_options INTERFACE OpenMP::OpenMP_CXX)

# These two let sqrt and branches vectorise. Unlike -ffast-math they change no result.
slabflow_host_flags(math_flags -fno-math-errno -fno-trapping-math)
target_compile_options(slabflow_options INTERFACE "${math_flags}")

if(SLABFLOW_CUDA)
  target_compile_definitions(slabflow_options INTERFACE SLABFLOW_CUDA)
  target_compile_options(
    slabflow_options
    INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr>"
              "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp>")
endif()

set(own_flags -Wall -Wextra -Wshadow)
if(SLABFLOW_NATIVE)
  list(APPEND own_flags -march=native)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    # The stencils are bound by arithmetic, and GCC would leave half of Intel's AVX-512 unused.
    list(APPEND own_flags -mprefer-vector-width=512)
    # Tuned for AMD, GCC 12 loads a vector anew for each use, which slows AMD's own cores too.
    list(APPEND own_flags -mtune=icelake-server)
  endif()
endif()
slabflow_host_flags(own_flags ${own_flags})
add_compile_options("${own_flags}")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${SLABFLOW_WERROR})
add_compile_definitions(SLABFLOW_VERSION="${PROJECT_VERSION}")
# Each shared library that is loaded but never called would cost start-up time.
add_link_options(LINKER:--as-needed)
