# Sets SLABFLOW_KOKKOS_PREFIX: the Kokkos that the user points to, or else one that we build.

set(SLABFLOW_KOKKOS_FROM "upstream;debian"
    CACHE STRING "Where to look for the source of Kokkos, in order")

set(SLABFLOW_KOKKOS_PREFIX ${Kokkos_DIR} ${Kokkos_ROOT} $ENV{Kokkos_DIR} $ENV{Kokkos_ROOT})
if(SLABFLOW_KOKKOS_PREFIX)
  list(GET SLABFLOW_KOKKOS_PREFIX 0 SLABFLOW_KOKKOS_PREFIX)
  set(SLABFLOW_OWN_KOKKOS NO)
else()
  include("${CMAKE_CURRENT_LIST_DIR}/build.cmake")
  slabflow_provide_kokkos(SLABFLOW_KOKKOS_PREFIX)
  set(SLABFLOW_OWN_KOKKOS YES)
endif()
