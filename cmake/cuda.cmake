# Turns on CUDA for one GPU architecture. The installed CMake package reads this file too.

if(NOT CMAKE_CUDA_ARCHITECTURES AND DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}")
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capability ERROR_QUIET)
  if(capability MATCHES "^([0-9]+)\\.([0-9])")
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  else()
    message(STATUS "No GPU found: compiling for architecture 90 (H100)")
    set(CMAKE_CUDA_ARCHITECTURES 90)
  endif()
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES MATCHES "^[0-9]+$")
  message(FATAL_ERROR "Kokkos compiles for one GPU architecture: CMAKE_CUDA_ARCHITECTURES must "
                      "be one number, such as 90, not '${CMAKE_CUDA_ARCHITECTURES}'.")
endif()

# The toolkit's installer does not put nvcc on the PATH.
if(NOT DEFINED ENV{CUDACXX})
  find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin REQUIRED)
endif()
# nvcc cannot read the standard library of GCC 16, so the files that it compiles need an older one.
if(NOT DEFINED ENV{CUDAHOSTCXX})
  find_program(CMAKE_CUDA_HOST_COMPILER NAMES g++-12 g++-13 g++-14 g++-15)
  if(NOT CMAKE_CUDA_HOST_COMPILER)
    message(FATAL_ERROR "nvcc needs a GCC from 12 to 15 (Debian: g++-12) beside the one that "
                        "compiles the rest. Install one, or name it in CUDAHOSTCXX.")
  endif()
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12.5 REQUIRED)
# The newer compiler links, and must not find the older one's runtime libraries first.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")

# The newest that nvcc 12.5 to 13.0 know.
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
