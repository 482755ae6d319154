#include "kernels/particles/move.hpp"

#include <algorithm>

namespace slabflow {
namespace {

template <class Real>
SLABFLOW_INLINE void slide(const ParticleArrays<Real>& cloud, int n, const Position<Real>& start,
                           Real along_x, Real along_y) {
  const Moved<Real> x = moved(start[0], along_x);
  const Moved<Real> y = moved(start[1], along_y);
  cloud.start[0][n] = x.place;
  cloud.start[1][n] = y.place;
  if (x.laps != 0 || y.laps != 0) {
    const Laps before = cloud.laps[n];
    cloud.laps[n] = {before.x + x.laps, before.y + y.laps};
  }
}

template <class Real, class Source>
struct MoveKernel : MoveArguments<Real> {
  using Vector = std::array<Real, 3>;
  using MoveArguments<Real>::cloud;
  using MoveArguments<Real>::walls;

  WindSampler<Real, Source> wind;
  Batches batches;

  struct Path {
    Position<Real> start;
    Vector shift;
  };

  /// The loop stays rolled: every particle then meets the same instructions, so its path cannot
  /// depend on its place in memory. Reading one particle ahead keeps the memory busy.
  SLABFLOW_INLINE void operator()(std::int64_t thread) const {
    const int first = batches.first(thread);
    const int end = batches.end(thread);
    if (first >= end) return;
    const Real step = *this->stage.step;
    Path next = load(first);
    SLABFLOW_ROLLED for (int n = first; n < end; n += Batches::lanes) {
      const Path path = next;
      if (n + Batches::lanes < end) next = load(n + Batches::lanes);
      advance(n, path, step);
    }
  }

  [[nodiscard]] SLABFLOW_INLINE Path load(int n) const {
    const auto& shift = cloud.shift;
    return {cloud.position(n),
            this->first_stage ? Vector{} : Vector{shift[0][n], shift[1][n], shift[2][n]}};
  }

  /// q = q0 + c (q - q0 + dt f), with q - q0 kept apart from q0 until the step ends.
  SLABFLOW_INLINE void advance(int n, const Path& path, Real step) const {
    const Position<Real>& start = path.start;
    const Spot<Real> spot =
        this->locate({moved(start[0], path.shift[0]).place, moved(start[1], path.shift[1]).place,
                      walls.height(start[2], path.shift[2])});
    Vector velocity = wind(spot);
    velocity[2] += subsidence_at(spot.z) - walls.settling;
    Vector shift;
    SLABFLOW_UNROLLED for (int axis = 0; axis < 3; ++axis) {
      shift[axis] =
          this->stage.weight * (path.shift[axis] + step * this->scale[axis] * velocity[axis]);
    }
    if (this->last_stage) {
      arrive(n, start, shift, step);
      return;
    }
    SLABFLOW_UNROLLED for (int axis = 0; axis < 3; ++axis) cloud.shift[axis][n] = shift[axis];
  }

  SLABFLOW_INLINE void arrive(int n, const Position<Real>& start, Vector shift, Real step) const {
    const Place<Real> z =
        walls.is_deposited(start[2]) ? start[2] : walls.height(start[2], shift[2]);
    if (walls.is_deposited(z)) {
      // For the rest of the step it lies on the ground.
      const Real fall = static_cast<Real>(larger(z, start[2]) - smaller(z, start[2]));
      const Real airborne = fall > 0 ? fall / (std::fabs(shift[2]) * places_per_lap<Real>) : 0;
      SLABFLOW_UNROLLED for (int axis = 0; axis < 2; ++axis) {
        shift[axis] =
            blend(step * this->scale[axis] * this->ground_velocity[axis], shift[axis], airborne);
      }
    }
    slide(cloud, n, start, shift[0], shift[1]);
    cloud.start[2][n] = z;
  }

  [[nodiscard]] SLABFLOW_INLINE Real subsidence_at(const Between<Real>& z) const {
    if (this->subsidence == nullptr) return 0;
    return blend(this->subsidence[larger(z.face - 1, 0)], this->subsidence[z.face], z.fraction);
  }
};

}  // namespace

template <class Real, class Source>
void move_particles(const MoveArguments<Real>& arguments, const WindSampler<Real, Source>& wind) {
  const int count = arguments.cloud.count;
  // A small cloud needs all the threads that it can fill.
  const Batches batches{count, on_gpu ? std::clamp(count >> 19, 1, 8) : 256};
  for_each("particles", batches.threads(), MoveKernel<Real, Source>{arguments, wind, batches});
}

template <class Real>
void slide_particles(const ParticleArrays<Real>& cloud, std::array<Real, 2> shift) {
  for_each(
      "particle_slide", cloud.count, SLABFLOW_LAMBDA(std::int64_t index) {
        const int n = static_cast<int>(index);
        slide(cloud, n, cloud.position(n), shift[0], shift[1]);
      });
}

template <class Real>
void pack_sides(const Layout& layout, const DirectSides<Real>& fields,
                const PackedSides<Real>& lattice) {
  // A thread climbs its column some way, since finding the column costs a division.
  constexpr int climb = on_gpu ? 4 : 1;
  const int planes = lattice.levels.count() + 1;
  const unsigned columns = lattice.pitch * (layout.ny + 1);
  for_each(
      "particle_lattice", std::int64_t{columns} * ((planes + climb - 1) / climb),
      SLABFLOW_LAMBDA(std::int64_t n) {
        const unsigned column = static_cast<unsigned>(n) % columns;
        const int lowest = static_cast<int>(static_cast<unsigned>(n) / columns) * climb;
        // Padding is written too, so that no sector is left half full.
        const int i = smaller(static_cast<int>(column % lattice.pitch), layout.nx) - 1;
        const auto north = static_cast<int>(column / lattice.pitch);
        const int row = (north == 0 ? layout.ny - 1 : north - 1) * layout.pitch + i;
        const int next_row = (north == layout.ny ? 0 : north) * layout.pitch + i;
        std::array<Sides<Real>, climb> found;
        SLABFLOW_UNROLLED for (int up = 0; up < climb; ++up) {
          const int level = (smaller(lowest + up, planes - 1) - 1) * layout.plane;
          found[up] = {fields.u[level + row], fields.u[level + row + 1], fields.v[level + row],
                       fields.v[level + next_row]};
        }
        SLABFLOW_UNROLLED for (int up = 0; up < climb; ++up) {
          if (lowest + up >= planes) break;
          lattice.cells[std::size_t{lattice.plane} * (lowest + up) + column] = found[up];
        }
      });
}

template <class Real>
using Direct = WindSampler<Real, DirectSides<Real>>;
template <class Real>
using Packed = WindSampler<Real, PackedSides<Real>>;

template void move_particles(const MoveArguments<float>&, const Direct<float>&);
template void move_particles(const MoveArguments<float>&, const Packed<float>&);
template void move_particles(const MoveArguments<double>&, const Direct<double>&);
template void move_particles(const MoveArguments<double>&, const Packed<double>&);
template void slide_particles(const ParticleArrays<float>&, std::array<float, 2>);
template void slide_particles(const ParticleArrays<double>&, std::array<double, 2>);
template void pack_sides(const Layout&, const DirectSides<float>&, const PackedSides<float>&);
template void pack_sides(const Layout&, const DirectSides<double>&, const PackedSides<double>&);

}  // namespace slabflow
