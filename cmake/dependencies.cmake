# The libraries that slabflow links, but for Kokkos. The installed CMake package reads this too.

set(slabflow_missing "")

# Notes a missing library instead of stopping, so that one message can name them all.
macro(slabflow_expect found name debian_package)
  if(NOT ${found})
    string(APPEND slabflow_missing "\n  ${name} (Debian: ${debian_package})")
  endif()
endmacro()

macro(slabflow_find name debian_package)
  find_package(${name} ${ARGN} QUIET)
  slabflow_expect(${name}_FOUND ${name} ${debian_package})
endmacro()

slabflow_find(OpenMP libgomp1 COMPONENTS CXX)
slabflow_find(Threads libc6-dev)
slabflow_find(ZLIB zlib1g-dev)
slabflow_find(MPI libopenmpi-dev COMPONENTS C)
slabflow_find(CLI11 libcli11-dev)
slabflow_find(fmt libfmt-dev)
slabflow_find(muparser libmuparser-dev)
slabflow_find(nlohmann_json nlohmann-json3-dev)
slabflow_find(tomlplusplus libtomlplusplus-dev)

# On Debian VTK comes from paraview-dev, since libvtk9-dev and ParaView's Python exclude each other.
# Its CMake package does not load without that Python, so the libraries are named here.
if(NOT DEFINED SLABFLOW_PARAVIEW_HEADERS)
  file(GLOB SLABFLOW_PARAVIEW_HEADERS /usr/include/paraview-*)
endif()
set(slabflow_vtk_modules CommonCore CommonDataModel CommonExecutionModel IOXML IOXMLParser)
if(SLABFLOW_PARAVIEW_HEADERS MATCHES "paraview-([0-9.]+)$")
  list(APPEND slabflow_vtk_modules sys)
  list(TRANSFORM slabflow_vtk_modules APPEND -pv${CMAKE_MATCH_1})
  list(TRANSFORM slabflow_vtk_modules PREPEND vtk)
else()
  slabflow_find(VTK paraview-dev 9 COMPONENTS ${slabflow_vtk_modules})
  list(TRANSFORM slabflow_vtk_modules PREPEND VTK::)
endif()

slabflow_find(PkgConfig pkgconf)
if(PkgConfig_FOUND)
  pkg_check_modules(netcdf QUIET IMPORTED_TARGET netcdf)
  slabflow_expect(netcdf_FOUND NetCDF libnetcdf-dev)
  pkg_check_modules(fftw QUIET IMPORTED_TARGET fftw3 fftw3f)
  slabflow_expect(fftw_FOUND "FFTW in double and single precision" libfftw3-dev)
endif()

find_path(Random123_INCLUDE_DIR Random123/philox.h)
slabflow_expect(Random123_INCLUDE_DIR Random123 librandom123-dev)

if(SLABFLOW_TESTS)
  slabflow_find(GTest "libgtest-dev, libgmock-dev")
  slabflow_find(rapidcheck librapidcheck-dev)
  # Debian's python3-* packages serve /usr/bin/python3, which need not be the first on PATH.
  find_program(SLABFLOW_PYTHON python3 HINTS /usr/bin)
  slabflow_expect(SLABFLOW_PYTHON Python python3)
endif()

if(slabflow_missing)
  message(FATAL_ERROR "slabflow needs these, and they were not found:${slabflow_missing}\n"
                      "Install them, or add their prefixes to CMAKE_PREFIX_PATH.")
endif()

if(NOT TARGET Random123::Random123)
  add_library(Random123::Random123 INTERFACE IMPORTED)
  target_include_directories(Random123::Random123 INTERFACE "${Random123_INCLUDE_DIR}")
endif()

if(NOT TARGET slabflow::vtk)
  add_library(slabflow::vtk INTERFACE IMPORTED)
  target_include_directories(slabflow::vtk INTERFACE ${SLABFLOW_PARAVIEW_HEADERS})
  target_link_libraries(slabflow::vtk INTERFACE ${slabflow_vtk_modules})
endif()

# mpi.h would otherwise bring in the obsolete C++ bindings.
target_compile_definitions(MPI::MPI_C INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

if(fmt_VERSION VERSION_LESS 10)
  # This version turns constexpr off for nvcc, but relies on it in C++20.
  target_compile_definitions(fmt::fmt INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:FMT_USE_CONSTEXPR=1>")
endif()
