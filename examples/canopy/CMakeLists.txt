# Builds against an installed slabflow: cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 4.4)
project(canopy LANGUAGES CXX)
find_package(slabflow 0.1 REQUIRED)

add_executable(canopy)
slabflow_device_sources(canopy canopy.cpp)
target_link_libraries(canopy PRIVATE slabflow::step)
