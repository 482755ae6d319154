slabflow_test(mesh DEVICE_SOURCES layout_test.cpp LINK slabflow::mesh)
