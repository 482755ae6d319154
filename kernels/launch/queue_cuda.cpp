#include <cuda.h>

#include <vector>

#include "kernels/launch/queue.hpp"
#include "mesh/device.hpp"

namespace slabflow {
namespace {

std::shared_ptr<CUgraph_st> capture(const Work& work) {
  cudaStream_t stream = device().cuda_stream();
  // Thread-local, because the writer thread may release pinned memory meanwhile.
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  work();
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(stream, &graph));
  return {graph, cudaGraphDestroy};
}

std::shared_ptr<CUevent_st> new_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

/// cuFFT's kernels are known to the driver alone. Asking the runtime for the driver's functions
/// lets the program start on a machine that has no driver.
template <class Function, class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, CUDA_VERSION, cudaEnableDefault));
  if (function == nullptr || reinterpret_cast<Function*>(function)(arguments...) != CUDA_SUCCESS) {
    throw std::runtime_error(std::string("CUDA: ") + name + " failed");
  }
}

#define SLABFLOW_DRIVER(name, ...) call_driver<decltype(name)>(#name, __VA_ARGS__)

}  // namespace

Replay::Replay(const Work& work) {
  cudaGraphExec_t instance = nullptr;
  check(cudaGraphInstantiate(&instance, capture(work).get()));
  launch_ = [graph = std::shared_ptr<CUgraphExec_st>(instance, cudaGraphExecDestroy)] {
    check(cudaGraphLaunch(graph.get(), device().cuda_stream()));
  };
}

void watch_until(const std::function<bool()>& arrived) {
  constexpr int looks_between_questions = 1 << 16;
  for (int looks = 1; !arrived(); ++looks) {
    if (looks < looks_between_questions) continue;
    looks = 0;
    const cudaError_t status = cudaStreamQuery(device().cuda_stream());
    if (status != cudaErrorNotReady) return check(status);
  }
}

Stopwatch::Stopwatch(const Work& work) {
  const auto start = new_event();
  const auto stop = new_event();
  check(cudaEventRecord(start.get(), device().cuda_stream()));
  work();
  check(cudaEventRecord(stop.get(), device().cuda_stream()));
  read_ = [start, stop] {
    check(cudaEventSynchronize(stop.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
    return milliseconds / 1e3;
  };
}

void describe_kernel(const Work& work, KernelProfile& profile) {
  const auto graph = capture(work);
  cudaGraphNode_t first = nullptr;
  std::size_t count = 1;
  check(cudaGraphGetRootNodes(graph.get(), &first, &count));
  CUDA_KERNEL_NODE_PARAMS launch{};
  SLABFLOW_DRIVER(cuGraphKernelNodeGetParams, first, &launch);

  int static_bytes = 0;
  int blocks = 0;
  int thread_limit = 0;
  const auto threads = static_cast<int>(launch.blockDimX * launch.blockDimY * launch.blockDimZ);
  SLABFLOW_DRIVER(cuFuncGetAttribute, &profile.registers, CU_FUNC_ATTRIBUTE_NUM_REGS, launch.func);
  SLABFLOW_DRIVER(cuFuncGetAttribute, &static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                  launch.func);
  SLABFLOW_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, launch.func, threads,
                  std::size_t{launch.sharedMemBytes});
  check(cudaDeviceGetAttribute(&thread_limit, cudaDevAttrMaxThreadsPerMultiProcessor,
                               device().cuda_device()));
  const int warps = (threads + warp_threads - 1) / warp_threads;
  profile.shared_bytes = static_bytes + static_cast<int>(launch.sharedMemBytes);
  profile.occupancy = static_cast<double>(blocks * warps * warp_threads) / thread_limit;
}

}  // namespace slabflow
