# slabflow_device_sources(<target> <file>...)
#
# Adds C++ files that include Kokkos. A CUDA build sends these, and only these, through nvcc.
function(slabflow_device_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE Kokkos::kokkos)
  if(SLABFLOW_CUDA)
    set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CUDA)
  endif()
endfunction()
