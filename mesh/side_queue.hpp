#pragma once

#include <functional>

namespace slabflow {

/// Queues `main`, then `side`. While a CUDA graph is being recorded they become parallel branches
/// instead, so neither may depend on the other.
void alongside(const std::function<void()>& main, const std::function<void()>& side);

}  // namespace slabflow
