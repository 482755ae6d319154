slabflow_test(
  output
  SOURCES collection_test.cpp netcdf_test.cpp vtk_test.cpp writer_test.cpp
  LINK slabflow::output slabflow::vtk ZLIB::ZLIB)
target_compile_options(output_test PRIVATE -O0)
