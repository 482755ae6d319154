# Builds Kokkos once for each version, compiler and back end, in a cache that all builds share.

include("${CMAKE_CURRENT_LIST_DIR}/patch.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/source.cmake")

function(slabflow_run_logged log)
  execute_process(COMMAND ${ARGN} OUTPUT_FILE "${log}" ERROR_FILE "${log}" RESULT_VARIABLE error)
  if(error)
    file(READ "${log}" text)
    message(NOTICE "${text}")
    message(FATAL_ERROR "Building Kokkos failed; the output above is also in ${log}.")
  endif()
endfunction()

# Sets `result` to the option that makes the Kokkos in `source` compile for the chosen GPU.
function(slabflow_kokkos_architecture source result)
  file(READ "${source}/cmake/kokkos_arch.cmake" text)
  string(TOUPPER "${text}" text)
  if(NOT text MATCHES "CHECK_CUDA_ARCH\\(([A-Z0-9]+) +SM_${CMAKE_CUDA_ARCHITECTURES}\\)")
    message(FATAL_ERROR "Kokkos does not know the GPU architecture ${CMAKE_CUDA_ARCHITECTURES}.")
  endif()
  set(${result} -DKokkos_ARCH_${CMAKE_MATCH_1}=ON PARENT_SCOPE)
endfunction()

function(slabflow_build_kokkos source version prefix)
  set(work "${prefix}.building")
  file(REMOVE_RECURSE "${work}")
  file(COPY "${source}/" DESTINATION "${work}/source")

  set(options -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_EXTENSIONS=OFF
              -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DKokkos_ENABLE_SERIAL=ON)
  if(version VERSION_LESS 4)
    slabflow_patch_kokkos("${work}/source")
  endif()
  if(SLABFLOW_CUDA)
    if(version VERSION_LESS 4)
      slabflow_patch_kokkos_for_cuda("${work}/source" ${CMAKE_CUDA_ARCHITECTURES}
                                     ${CUDAToolkit_VERSION})
      list(APPEND options -DKokkos_ENABLE_CUDA_LAMBDA=ON -DKokkos_ARCH_AMPERE80=ON)
    else()
      slabflow_kokkos_architecture("${work}/source" architecture)
      list(APPEND options ${architecture})
    endif()
    # CMake's checks run the wrapper with no flags, and its default GPU may be obsolete.
    set(wrapper "${work}/source/bin/nvcc_wrapper")
    file(READ "${wrapper}" text)
    string(REGEX REPLACE "default_arch=\"sm_[0-9]+" "default_arch=\"sm_${CMAKE_CUDA_ARCHITECTURES}"
                         text "${text}")
    file(WRITE "${wrapper}" "${text}")
    list(APPEND options -DKokkos_ENABLE_CUDA=ON "-DCMAKE_CXX_COMPILER=${wrapper}")
    set(environment "PATH=${CUDAToolkit_BIN_DIR}:$ENV{PATH}"
                    "NVCC_WRAPPER_DEFAULT_COMPILER=${CMAKE_CUDA_HOST_COMPILER}")
  else()
    list(APPEND options -DKokkos_ENABLE_OPENMP=ON "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}")
  endif()

  cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
  set(cmake "${CMAKE_COMMAND}" -E env ${environment} "${CMAKE_COMMAND}")
  slabflow_run_logged("${work}/log" ${cmake} -S "${work}/source" -B "${work}/build"
                      -G "${CMAKE_GENERATOR}" "-DCMAKE_INSTALL_PREFIX=${prefix}" ${options})
  slabflow_run_logged("${work}/log" ${cmake} --build "${work}/build" --parallel ${jobs})
  slabflow_run_logged("${work}/log" "${CMAKE_COMMAND}" -E env --unset=DESTDIR
                      "${CMAKE_COMMAND}" --install "${work}/build")
  file(GLOB licence "${source}/LICENSE*" "${source}/Copyright.txt")
  file(COPY ${licence} DESTINATION "${prefix}")
  file(REMOVE_RECURSE "${work}")
endfunction()

# Sets `result` to the prefix of a Kokkos that suits this build.
function(slabflow_provide_kokkos result)
  set(cache "$ENV{HOME}/.cache/slabflow")
  if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(cache "$ENV{XDG_CACHE_HOME}/slabflow")
  endif()
  file(LOCK "${cache}/source.lock" GUARD FUNCTION)
  slabflow_kokkos_source("${cache}" version)
  file(LOCK "${cache}/source.lock" RELEASE)

  set(name kokkos-${version})
  if(SLABFLOW_CUDA)
    string(APPEND name -${CMAKE_CUDA_HOST_COMPILER_ID}${CMAKE_CUDA_HOST_COMPILER_VERSION})
    file(SHA1 "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/patch.cmake" patch)
    string(SUBSTRING ${patch} 0 8 patch)
    string(APPEND name -cuda${CUDAToolkit_VERSION}-sm${CMAKE_CUDA_ARCHITECTURES}-${patch})
  else()
    string(APPEND name -${CMAKE_CXX_COMPILER_ID}${CMAKE_CXX_COMPILER_VERSION}-openmp)
  endif()
  set(prefix "${cache}/${name}-${CMAKE_SYSTEM_PROCESSOR}")

  file(LOCK "${prefix}.lock" GUARD FUNCTION)
  if(NOT EXISTS "${prefix}.done" OR NOT EXISTS "${prefix}")
    message(STATUS "Building Kokkos ${version}, once, into ${prefix}")
    file(REMOVE "${prefix}.done")
    slabflow_build_kokkos("${cache}/kokkos-${version}" ${version} "${prefix}")
    file(TOUCH "${prefix}.done")
  endif()
  set(${result} "${prefix}" PARENT_SCOPE)
endfunction()
