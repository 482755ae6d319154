# The two programs, the manual, and a CMake package with the libraries and their headers.

include(CMakePackageConfigHelpers)

# The system's runtime libraries are too old for a compiler that came from elsewhere.
set(runtime ${CMAKE_INSTALL_LIBDIR}/slabflow/runtime)
foreach(name IN ITEMS libstdc++.so.6 libgcc_s.so.1 libgomp.so.1)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${name}
                  OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH "${library}" library)
  if(EXISTS "${library}" AND NOT library MATCHES "^(/usr)?/lib")
    install(FILES "${library}" DESTINATION ${runtime} RENAME ${name})
  endif()
endforeach()

# The installed program keeps finding libraries outside the system's folders, such as cuFFT.
set_target_properties(slabflow PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                                          INSTALL_RPATH "$ORIGIN/../${runtime}")
install(TARGETS slabflow)
install(PROGRAMS scripts/slabflow-plot TYPE BIN)
install(DIRECTORY cases docs TYPE DOC)

get_property(libraries GLOBAL PROPERTY SLABFLOW_LIBRARIES)
install(TARGETS slabflow_options ${libraries} EXPORT slabflow-targets
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/slabflow)
install(DIRECTORY mesh kernels output solver DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/slabflow
        FILES_MATCHING PATTERN "*.hpp" PATTERN "*.cuh")

# A Kokkos that we built lives in a cache, which the installation must outlast.
set(installed_kokkos "${SLABFLOW_KOKKOS_PREFIX}")
if(SLABFLOW_OWN_KOKKOS)
  set(installed_kokkos ${CMAKE_INSTALL_LIBDIR}/slabflow/kokkos)
  install(DIRECTORY "${SLABFLOW_KOKKOS_PREFIX}/" DESTINATION ${installed_kokkos}
          USE_SOURCE_PERMISSIONS)
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/slabflow)
set(generated "${PROJECT_BINARY_DIR}/cmake")
configure_package_config_file(cmake/slabflow-config.cmake.in "${generated}/slabflow-config.cmake"
                              INSTALL_DESTINATION ${package} PATH_VARS installed_kokkos)
write_basic_package_version_file("${generated}/slabflow-config-version.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT slabflow-targets NAMESPACE slabflow:: DESTINATION ${package})
install(FILES "${generated}/slabflow-config.cmake" "${generated}/slabflow-config-version.cmake"
              cmake/cuda.cmake cmake/dependencies.cmake cmake/device_sources.cmake
              cmake/kokkos/import.cmake
        DESTINATION ${package})
