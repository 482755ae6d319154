# The libraries that slabflow links. The installed CMake package reads this file too.

include("${CMAKE_CURRENT_LIST_DIR}/kokkos/import.cmake")

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(muparser REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel IOXML)

find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_LESS 10)
  # This version turns constexpr off for nvcc, but relies on it in C++20.
  target_compile_definitions(fmt::fmt INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:FMT_USE_CONSTEXPR=1>")
endif()

find_package(MPI REQUIRED COMPONENTS C)
# mpi.h would otherwise bring in the obsolete C++ bindings.
target_compile_definitions(MPI::MPI_C INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(netcdf REQUIRED IMPORTED_TARGET netcdf)
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3 fftw3f)

if(NOT TARGET Random123::Random123)
  find_path(Random123_INCLUDE_DIR Random123/philox.h REQUIRED)
  add_library(Random123::Random123 INTERFACE IMPORTED)
  target_include_directories(Random123::Random123 INTERFACE "${Random123_INCLUDE_DIR}")
endif()
