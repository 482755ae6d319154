#pragma once

#include <cstdint>

namespace slabflow {

/// Why a run stops before its end. Where ranks differ, the last one listed counts.
enum class Stop : std::uint8_t { none, steps, wall_limit, signal };

/// From now on SIGTERM, SIGINT, SIGUSR1 and SIGHUP ask for a stop.
void catch_stop_signals();

bool stop_was_signalled();

}  // namespace slabflow
