#include "solver/step/launch_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "kernels/launch/slab.hpp"
#include "kernels/physics/features.hpp"
#include "mesh/errors.hpp"
#include "mesh/machine.hpp"
#include "solver/model/requirements.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {
namespace {

void check_block(Block block) {
  const std::int64_t threads = std::int64_t{block.x} * block.y;
  if (block.x < 1 || block.y < 1) {
    throw InputError(fmt::format("--block {}x{}: both sides must be at least 1", block.x, block.y));
  }
  // A CPU's tile has no threads to count, and its default is far larger than a GPU's block.
  constexpr int max_tile_cells = 1 << 24;
  const int most = on_gpu ? max_block_threads : max_tile_cells;
  if (threads > most) {
    throw InputError(fmt::format("--block {}x{} has {} {}; the limit is {}", block.x, block.y,
                                 threads, on_gpu ? "threads" : "cells", most));
  }
  if (on_gpu && threads % warp_threads != 0) {
    throw InputError(fmt::format("--block {}x{} has {} threads; it must hold whole warps of {}",
                                 block.x, block.y, threads, warp_threads));
  }
}

void check_options(const LaunchOptions& options) {
  if (options.block != Block{}) check_block(options.block);
  if (options.coarsen < 0 || options.coarsen == 3 || options.coarsen > 4) {
    throw InputError(fmt::format("--coarsen {}: a thread takes 1, 2 or 4 cells", options.coarsen));
  }
  if (options.climb < 0) throw InputError("--climb must be at least 1");
}

Block default_block(const Layout& layout, std::size_t word_bytes, unsigned features) {
  if (!on_gpu) {
    // Whole rows, and enough of them that the processor's prefetcher gets going.
    const int tiles = pieces(layout.ny, std::max(8192 / layout.nx, 8));
    return {layout.nx, pieces(layout.ny, tiles)};
  }
  // A wide block reads memory in longer runs; a square one has less rim, which matters more where
  // both slab kernels work from staged tiles.
  const bool all_staged = (features & feature::closure) != 0 && layout.halo == 1;
  const bool wide = word_bytes == 8 && !all_staged && pieces(layout.nx, warp_threads) % 2 == 0;
  const auto rows =
      static_cast<int>(std::bit_floor(static_cast<unsigned>(std::min(layout.ny, wide ? 4 : 8))));
  return {256 / rows, rows};
}

/// Blocks run in waves, and each pays about a level's time to start. The height with the least
/// total keeps every processor busy to the end.
int default_climb(const Layout& layout, const LaunchOptions& options) {
  const Block block = options.block;
  const std::int64_t tiles =
      std::int64_t{pieces(layout.nx, block.x * options.coarsen)} * pieces(layout.ny, block.y);
  const int wave = machine::processors() * (on_gpu ? max_block_threads / (block.x * block.y) : 1);
  const auto cost = [&](int climb) {
    return (tiles * pieces(layout.levels.count(), climb) + wave - 1) / wave * (climb + 1);
  };
  // GPU blocks that read through the cache drift apart as they climb, and lose each other's rims.
  const int highest = !on_gpu ? 128 : layout.halo == 1 ? 48 : 24;
  int best = 1;
  for (int climb = 2; climb <= highest; ++climb) {
    if (cost(climb) < cost(best)) best = climb;
  }
  return best;
}

/// cuFFT transforms other sizes through longer ones, in two fields of work space.
bool has_small_factors(int size) {
  for (int factor = 2; factor < 128; ++factor) {
    while (size % factor == 0) size /= factor;
  }
  return size == 1;
}

}  // namespace

LaunchOptions with_defaults(LaunchOptions options, const Layout& layout, std::size_t word_bytes,
                            unsigned features) {
  check_options(options);
  if (options.block == Block{}) options.block = default_block(layout, word_bytes, features);
  if (options.coarsen == 0) options.coarsen = 1;
  if (options.climb == 0) options.climb = default_climb(layout, options);
  options.climb = std::min(options.climb, layout.levels.count());
  return options;
}

std::size_t check_run(const Case& setup, const RunOptions& options, int ranks) {
  const Grid& grid = setup.grid;
  const int halo = halo_of(setup);
  const int least_levels = std::max(halo, 2);
  if (ranks > 1 && grid.nz / ranks < least_levels) {
    throw InputError(fmt::format(
        "{} ranks are too many for {} levels: each rank needs at least {}, so use at most {}",
        ranks, grid.nz, least_levels, std::max(grid.nz / least_levels, 1)));
  }

  const Levels levels = share_of(grid.nz, 0, ranks);
  const int word = options.precision == Precision::float32 ? 4 : 8;
  const double words =
      static_cast<double>(Layout::plane_for(grid, halo, word)) * (levels.count() + 2 * halo);
  const bool awkward = on_gpu && !(has_small_factors(grid.nx) && has_small_factors(grid.ny));
  constexpr double pivots = 0.5;  // in fields
  const double bytes = word * words * (stored_fields(setup) + pivots + (awkward ? 2 : 0));
  if (words > std::numeric_limits<int>::max() - 4096) {
    throw InputError(fmt::format(
        "the grid {}x{}x{} needs {:.1f} GB on a rank, for more than the 2^31 cells that one rank "
        "can hold: use a smaller grid or more ranks",
        grid.nx, grid.ny, grid.nz, bytes / 1e9));
  }
  constexpr int most_levels = 65535;  // of a CUDA grid's second dimension
  if (levels.count() > most_levels - 2) {
    throw InputError(
        fmt::format("a rank holds at most {} levels, not {}", most_levels - 2, levels.count()));
  }
  check_options(options.launch);
  return word * spare_spectrum_words(Layout(grid, levels, halo, word)) +
         static_cast<std::size_t>(
             bytes + check_particles(setup, options.precision, options.particles, ranks));
}

}  // namespace slabflow
