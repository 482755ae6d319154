#pragma once

#include <string>
#include <vector>

#include "solver/particles/swarm.hpp"
#include "solver/step/stepper.hpp"

namespace slabflow {

/// Times each kernel that passes through `dispatch()`, and adds them up by name.
class StepProfile {
 public:
  Dispatch dispatch();
  [[nodiscard]] std::vector<KernelProfile> kernels() const;

 private:
  std::vector<KernelProfile> kernels_;
  std::vector<std::pair<std::size_t, Stopwatch>> watches_;
};

struct KernelTrial {
  std::string name;
  int repeats = 0;
  double time = 0;
  double step = 0;
  TracerOptions tracer_options;
};

/// Times one kernel in a loop. The model needs settling afterwards.
template <class Real>
KernelProfile time_kernel(const Model<Real>& model, Stepper<Real>& stepper, Swarm* swarm,
                          const KernelTrial& trial);

}  // namespace slabflow
