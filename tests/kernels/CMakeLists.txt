slabflow_test(kernels DEVICE_SOURCES physics_test.cpp LINK slabflow::kernels)
