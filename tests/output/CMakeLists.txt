slabflow_test(
  output
  SOURCES netcdf_test.cpp vtk_test.cpp writer_test.cpp
  LINK slabflow::output VTK::CommonCore VTK::CommonDataModel VTK::IOXML)
target_compile_options(output_test PRIVATE -O0)
