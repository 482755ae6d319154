# Defines Kokkos::kokkos from SLABFLOW_KOKKOS_PREFIX. The installed CMake package reads this too.

# Searching nowhere else keeps out Debian 12's serial-only Kokkos. The component keeps Kokkos from
# routing every compiler call through its launcher.
find_package(Kokkos REQUIRED CONFIG PATHS "${SLABFLOW_KOKKOS_PREFIX}" NO_DEFAULT_PATH
             OPTIONAL_COMPONENTS separable_compilation)
message(STATUS "Using Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}) from ${Kokkos_DIR}")
if(SLABFLOW_OWN_KOKKOS)
  # Left in the cache, it would pass for the user's choice next time.
  unset(Kokkos_DIR CACHE)
endif()

if(SLABFLOW_CUDA AND NOT "CUDA" IN_LIST Kokkos_DEVICES)
  message(FATAL_ERROR "The CUDA build needs a Kokkos with the CUDA back end.")
elseif(NOT SLABFLOW_CUDA AND ("CUDA" IN_LIST Kokkos_DEVICES OR NOT "OPENMP" IN_LIST Kokkos_DEVICES))
  message(FATAL_ERROR "The CPU build needs a Kokkos with the OpenMP back end and without CUDA.")
endif()

if(SLABFLOW_CUDA)
  # Kokkos exports flags for its compiler wrapper, and the shared CUDA runtime. Here CMake drives
  # nvcc itself and links the static runtime.
  set_target_properties(Kokkos::kokkoscore PROPERTIES INTERFACE_COMPILE_OPTIONS ""
                                                      INTERFACE_LINK_OPTIONS "")
  set_target_properties(Kokkos::CUDA PROPERTIES INTERFACE_LINK_LIBRARIES
                                                "CUDA::cuda_driver;CUDA::cudart_static")
endif()
