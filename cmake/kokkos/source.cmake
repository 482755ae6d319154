# Brings the source of Kokkos into the cache folder.

# Unpacks the folder `member` of an archive as `destination`, which appears whole or not at all.
function(slabflow_unpack archive member destination)
  set(scratch "${destination}.unpacking")
  file(REMOVE_RECURSE "${scratch}")
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${scratch}" PATTERNS "${member}/*")
  file(RENAME "${scratch}/${member}" "${destination}")
  file(REMOVE_RECURSE "${scratch}" "${archive}")
endfunction()

function(slabflow_fetch_upstream_kokkos destination)
  set(url https://github.com/kokkos/kokkos/releases/download/5.2.2/kokkos-5.2.2.tar.gz)
  set(expected d6557aaef39302282a15f9c770433d1fcdf4e961dfd6d9ed726b9d0d0f546b9f)
  set(archive "${destination}.tar.gz")
  message(STATUS "Downloading ${url}")
  # With EXPECTED_HASH a failed download would be fatal, and leave no turn for the mirror.
  file(DOWNLOAD "${url}" "${archive}" STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 15 TIMEOUT 90)
  list(POP_FRONT status error)
  if(NOT error)
    file(SHA256 "${archive}" actual)
    if(actual STREQUAL expected)
      slabflow_unpack("${archive}" kokkos-5.2.2 "${destination}")
      return()
    endif()
    set(status "its SHA-256 is ${actual}, not ${expected}")
  endif()
  message(STATUS "The upstream release of Kokkos is not available: ${status}")
  file(REMOVE "${archive}")
endfunction()

# Debian 12's binary Kokkos is serial only, but its Trilinos source package holds all of 3.4.01.
function(slabflow_fetch_debian_kokkos destination)
  set(path pool/main/t/trilinos/trilinos_13.2.0.orig.tar.gz)
  set(expected 0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90)
  set(archive "${destination}.tar.gz")
  execute_process(COMMAND apt-get indextargets --no-release-info --format "$(RELEASE) $(REPO_URI)"
                  OUTPUT_VARIABLE mirrors ERROR_QUIET)
  string(REPLACE "\n" ";" mirrors "${mirrors}")
  list(FILTER mirrors INCLUDE REGEX "^(bookworm|(old)*stable) ")
  list(TRANSFORM mirrors REPLACE "^[a-z]+ " "")
  list(REMOVE_DUPLICATES mirrors)
  foreach(mirror IN LISTS mirrors)
    message(STATUS "Downloading Debian's source package trilinos (166 MB) for its Kokkos")
    # apt's own downloader knows the machine's proxies, and checks the sum.
    execute_process(
      COMMAND /usr/lib/apt/apt-helper download-file "${mirror}${path}" "${archive}"
              SHA256:${expected}
      RESULT_VARIABLE error OUTPUT_QUIET ERROR_VARIABLE reason)
    if(NOT error)
      slabflow_unpack("${archive}" Trilinos-trilinos-release-13-2-0/packages/kokkos
                      "${destination}")
      return()
    endif()
    message(STATUS "${reason}")
  endforeach()
endfunction()

# Sets `result` to the version whose source is in `cache`/kokkos-<version>. A source that is
# already there wins over a download, so only the first build needs a network.
function(slabflow_kokkos_source cache result)
  set(upstream_version 5.2.2)
  set(debian_version 3.4.01)
  foreach(origin IN LISTS SLABFLOW_KOKKOS_FROM)
    if(NOT DEFINED ${origin}_version)
      message(FATAL_ERROR "SLABFLOW_KOKKOS_FROM takes upstream and debian, not '${origin}'.")
    endif()
  endforeach()
  foreach(may_download NO YES)
    foreach(origin IN LISTS SLABFLOW_KOKKOS_FROM)
      set(source "${cache}/kokkos-${${origin}_version}")
      if(may_download)
        cmake_language(CALL slabflow_fetch_${origin}_kokkos "${source}")
      endif()
      if(EXISTS "${source}/CMakeLists.txt")
        set(${result} ${${origin}_version} PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
  message(FATAL_ERROR "Kokkos could not be downloaded. Set Kokkos_ROOT to an installed Kokkos, "
                      "or unpack its release ${upstream_version} into ${cache}.")
endfunction()
