# How a source folder declares its target.

include("${CMAKE_CURRENT_LIST_DIR}/device_sources.cmake")

# slabflow_library(<name> [SOURCES <file>...] [DEVICE_SOURCES <file>...]
#                  [LINK <target>...] [PRIVATE_LINK <target>...])
#
# Defines the static library slabflow::<name>. DEVICE_SOURCES are the files that include Kokkos.
# LINK names what the library's headers need, PRIVATE_LINK what only its sources need.
function(slabflow_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEVICE_SOURCES;LINK;PRIVATE_LINK")
  set(target slabflow_${name})
  if(arg_SOURCES OR arg_DEVICE_SOURCES)
    add_library(${target} STATIC ${arg_SOURCES})
    target_link_libraries(${target} PUBLIC slabflow::options fmt::fmt ${arg_LINK}
                                    PRIVATE ${arg_PRIVATE_LINK})
  else()
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE slabflow::options fmt::fmt ${arg_LINK})
  endif()
  if(arg_DEVICE_SOURCES)
    slabflow_device_sources(${target} ${arg_DEVICE_SOURCES})
  endif()
  add_library(slabflow::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY SLABFLOW_LIBRARIES ${target})
endfunction()
