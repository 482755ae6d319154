if(SLABFLOW_CUDA)
  set(back_end_sources launch/queue_cuda.cpp pressure/fourier_cufft.cpp stage/tracer_trials.cpp
                       particles/sort_cub.cpp)
  set(fft CUDA::cufft)
else()
  set(back_end_sources launch/queue_cpu.cpp pressure/fourier_fftw.cpp particles/sort_cpu.cpp)
  set(fft PkgConfig::fftw)
endif()

slabflow_library(
  kernels
  DEVICE_SOURCES
    stage/tendency_double.cpp
    stage/tendency_single.cpp
    stage/backfill.cpp
    stage/correction.cpp
    stage/tracers.cpp
    stage/walls.cpp
    particles/move.cpp
    physics/similarity.cpp
    pressure/divergence.cpp
    pressure/tridiagonal.cpp
    ${back_end_sources}
  LINK slabflow::mesh
  PRIVATE_LINK ${fft})
