#include "mesh/machine.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>

#include "mesh/device.hpp"
#include "mesh/ranks.hpp"
#include "mesh/side_queue.hpp"

#ifndef SLABFLOW_CUDA
#include <omp.h>
#endif

namespace slabflow {
namespace {

std::optional<Device>& queue() {
  static std::optional<Device> instance;
  return instance;
}

std::optional<Device>& side_queue() {
  static std::optional<Device> instance;
  return instance;
}

void start_kokkos(std::string option) {
  std::string program = "slabflow";
  std::string quiet = "--kokkos-disable-warnings";
  std::array<char*, 4> arguments{program.data(), option.data(), quiet.data(), nullptr};
  int count = 3;
  Kokkos::initialize(count, arguments.data());
}

}  // namespace

const Device& device() {
  const auto& instance = queue();
  if (!instance) throw std::logic_error("the device is used outside a machine::Session");
  return *instance;
}

#ifdef SLABFLOW_CUDA

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
  }
}

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, device().cuda_stream()));
}

void prefer_huge_pages(void* /*start*/, std::size_t /*bytes*/) {}

namespace {

int gpu_count() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("this build needs an NVIDIA GPU and its driver (") +
                             cudaGetErrorString(status) + "); the CPU build needs neither");
  }
  return count;
}

}  // namespace

machine::Session::Session(int /*threads*/) {
  start_kokkos("--kokkos-device-id=" + std::to_string(ranks::rank_on_node() % gpu_count()));
  for (auto* instance : {&queue(), &side_queue()}) {
    cudaStream_t stream = nullptr;  // the default stream cannot be captured into a graph
    check(cudaStreamCreate(&stream));
    instance->emplace(stream);
  }
}

void alongside(const std::function<void()>& main, const std::function<void()>& side) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(device().cuda_stream(), &status));
  if (status != cudaStreamCaptureStatusActive) {
    main();
    side();
    return;
  }
  const auto let_other_wait = [] {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    check(cudaEventRecord(event, queue()->cuda_stream()));
    check(cudaStreamWaitEvent(side_queue()->cuda_stream(), event));
    check(cudaEventDestroy(event));
  };
  let_other_wait();
  main();
  std::swap(queue(), side_queue());
  side();
  let_other_wait();
  std::swap(queue(), side_queue());
}

std::string machine::name() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device().cuda_device()));
  return properties.name;
}

int machine::processors() {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device().cuda_device()));
  return count;
}

std::size_t machine::available_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  const int sharing = (ranks::count_on_node() + gpu_count() - 1) / gpu_count();
  return std::min(free, total / sharing);
}

#else

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

void prefer_huge_pages(void* start, std::size_t bytes) {
  // Only advice: where it fails, small pages serve.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
}

void alongside(const std::function<void()>& main, const std::function<void()>& side) {
  main();
  side();
}

machine::Session::Session(int threads) {
  if (threads == 0) {
    // A launcher may have bound this rank to its cores already, or left it all of the node's.
    const auto cores = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
    threads = std::clamp(cores / ranks::count_on_node(), 1, omp_get_max_threads());
  }
  const bool renamed = KOKKOS_VERSION >= 30700;
  start_kokkos((renamed ? "--kokkos-num-threads=" : "--kokkos-threads=") + std::to_string(threads));
  omp_set_num_threads(threads);
  queue().emplace();
}

int machine::processors() {
  return omp_get_max_threads();
}

std::string machine::name() {
  const int threads = processors();
  return "CPU, " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

std::size_t machine::available_memory() {
  std::ifstream meminfo("/proc/meminfo");
  std::size_t kilobytes = 0;
  for (std::string key; meminfo >> key >> kilobytes && key != "MemAvailable:";) {
    meminfo.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  return kilobytes * 1024 / ranks::count_on_node();
}

#endif

machine::Session::~Session() {
  queue().reset();
  side_queue().reset();
  Kokkos::finalize();
}

bool machine::is_gpu() {
  return on_gpu;
}

double machine::measure_copy_speed() {
  // Far larger than any cache, so that the copy meets main memory.
  const std::size_t bytes =
      std::min(available_memory() / 4, std::size_t{on_gpu ? 2048 : 256} << 20);
  const DeviceArray<char> from("copy source", bytes);
  const DeviceArray<char> to("copy target", bytes);
  Kokkos::deep_copy(from, 1);
  double best = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < 4; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    Kokkos::deep_copy(device(), to, from);
    device().fence();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    best = std::min(best, elapsed.count());
  }
  return 2 * static_cast<double>(bytes) / best;
}

}  // namespace slabflow
