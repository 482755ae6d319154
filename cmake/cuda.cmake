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
if(NOT CMAKE_CUDA_HOST_COMPILER)
  set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12.5 REQUIRED)

# Debian 12 has CMake 3.25.1, and nvcc's flag for C++20 came in 3.25.2.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
