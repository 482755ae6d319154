# view.py travels inside the program.
file(READ view.py view_script)
configure_file(view_script.cpp.in view_script.cpp @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS view.py)

slabflow_library(
  output
  SOURCES checkpoint.cpp collection.cpp files.cpp netcdf_fields.cpp netcdf_file.cpp
          record_layout.cpp run_folder.cpp statistics_file.cpp superseded.cpp vtk.cpp
          vtk_reading.cpp writer.cpp "${CMAKE_CURRENT_BINARY_DIR}/view_script.cpp"
  LINK Threads::Threads
  PRIVATE_LINK PkgConfig::netcdf ZLIB::ZLIB slabflow::vtk)
