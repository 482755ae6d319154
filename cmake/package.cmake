# A Debian package of all that cmake --install installs.

# Sets `result` to a group of scripts/packages.txt, as a field of a Debian control file.
function(slabflow_package_group group result)
  file(STRINGS "${PROJECT_SOURCE_DIR}/scripts/packages.txt" names REGEX "^${group} ")
  list(TRANSFORM names REPLACE "^${group} " "")
  list(JOIN names ", " field)
  set(${result} "${field}" PARENT_SCOPE)
endfunction()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The slabflow developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Simulates atmospheric boundary layers, shallow clouds, channels and convection.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
slabflow_package_group(plot CPACK_DEBIAN_PACKAGE_DEPENDS)
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", openmpi-bin")
# Only a program that links the libraries needs these.
slabflow_package_group(build CPACK_DEBIAN_PACKAGE_SUGGESTS)

if(SLABFLOW_NATIVE)
  set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_BINARY_DIR}/cmake/refuse-package.cmake")
  file(WRITE "${CPACK_PROJECT_CONFIG_FILE}" [[
message(FATAL_ERROR "This build needs this very processor, so it cannot be packaged. "
                    "Use: cmake --workflow --preset package")
]])
endif()

include(CPack)
