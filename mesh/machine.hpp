#pragma once

#include <cstddef>
#include <string>

/// The back end, for code that includes no Kokkos header.
namespace slabflow::machine {

/// Whether this is the CUDA build. Needs no session and no GPU.
bool is_gpu();

/// Starts Kokkos on the GPU of this node-local rank, or on `threads` CPU threads (0: this rank's
/// share of the cores). It must outlive every field.
class Session {
 public:
  explicit Session(int threads = 0);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
};

// These need a session.
std::string name();              ///< "NVIDIA H100 80GB HBM3" or "CPU, 2 threads"
std::size_t available_memory();  ///< bytes that this rank can still allocate for fields
int processors();                ///< the GPU's multiprocessors, or this rank's CPU threads
double measure_copy_speed();     ///< bytes read plus written per second

}  // namespace slabflow::machine
