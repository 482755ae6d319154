#pragma once

#include <algorithm>

#include "kernels/particles/interpolation.hpp"
#include "mesh/pinned_pool.hpp"
#include "solver/model/model.hpp"
#include "solver/model/units.hpp"
#include "solver/particles/ordering.hpp"
#include "solver/particles/origins.hpp"
#include "solver/particles/particles.hpp"

/// Particles to and from host arrays. Kernels read and write those in place, in pinned memory.
namespace slabflow {

/// The particles that `pick_by_id` has chosen.
struct Picks {
  const std::uint32_t* order;
  int count;
  PinnedPool& pool;
};

template <class Real>
Picks pick(Store<Real>& store, const Case& setup, std::int64_t stride, PinnedPool& pool) {
  const int count = pick_by_id(store, setup.particles->count, stride);
  return {store.sorter().order(), count, pool};
}

/// Lists `value(particle, component)` of each pick.
template <class T, int Components = 1, class Value>
output::Array list_of(const Picks& picks, const std::string& name, Units units,
                      const Value& value) {
  using output::Number;
  const Number number = std::is_integral_v<T> ? Number::int64
                        : sizeof(T) == 4      ? Number::float32
                                              : Number::float64;
  const std::size_t count = std::size_t{Components} * picks.count;
  output::Array array{name,       units.text(), number,
                      Components, count,        picks.pool.lend(count * sizeof(T))};
  T* target = array.as<T>().data();
  const std::uint32_t* order = picks.order;
  for_each(
      "particle_list", static_cast<std::int64_t>(count), SLABFLOW_LAMBDA(std::int64_t n) {
        target[n] = static_cast<T>(
            value(static_cast<int>(order[n / Components]), static_cast<int>(n % Components)));
      });
  device().fence();
  return array;
}

template <class Real>
struct CoordinateOf {
  ParticleArrays<Real> cloud;
  std::array<double, 3> lengths;

  SLABFLOW_INLINE double operator()(int n, int axis) const {
    return static_cast<double>(cloud.start[axis][n]) / places_per_lap<Real> * lengths[axis];
  }
};

template <class Real>
struct ScalarAt {
  ParticleArrays<Real> cloud;
  Locator<Real> locate;
  Layout layout;
  const Real* field;
  double offset;

  SLABFLOW_INLINE double operator()(int n, int /*component*/) const {
    return offset + scalar_at(layout, field, locate(cloud.position(n)));
  }
};

/// The lists of `Particles::state_names`, by their place there.
inline constexpr int id_list = 0;
inline constexpr int x_list = 1;
inline constexpr int laps_list = 4;

template <class Real>
struct StateOf {
  ParticleArrays<Real> cloud;
  int list;

  SLABFLOW_INLINE std::int64_t operator()(int n, int /*component*/) const {
    if (list == id_list) return cloud.id[n];
    if (list == laps_list) {
      return cloud.laps[n].y * (std::int64_t{1} << 32) +
             static_cast<std::uint32_t>(cloud.laps[n].x);
    }
    return static_cast<std::int64_t>(widened<Real>(cloud.start[list - x_list][n]));
  }
};

template <class Real>
struct FromState {
  const std::int64_t* lists;  ///< one after the other
  std::size_t length;

  SLABFLOW_INLINE Particle<Real> operator()(std::int64_t n) const {
    const auto entry = [&](int list) { return lists[list * length + n]; };
    const auto place = [&](int axis) { return narrowed<Real>(entry(x_list + axis)); };
    const std::int64_t laps = entry(laps_list);
    return {entry(id_list),
            {place(0), place(1), place(2)},
            {},
            {static_cast<std::int32_t>(laps), static_cast<std::int32_t>(laps >> 32)}};
  }
};

template <class Written, class Real>
Particles::Points list_points(const Model<Real>& model, const ParticleArrays<Real>& cloud,
                              const Locator<Real>& locator, const Picks& picks) {
  const Case& setup = model.setup;
  Particles::Points points{
      list_of<Written, 3>(picks, "position", units::length,
                          CoordinateOf<Real>{cloud, lengths_of(setup.grid)}),
      {list_of<std::int64_t>(picks, "id", units::none, StateOf<Real>{cloud, id_list})}};
  for (const std::string& name : setup.particles->sample) {
    const int field = model.number_of(name);
    points.values.push_back(list_of<Written>(
        picks, name, units::of_field(setup, field),
        ScalarAt<Real>{cloud, locator, model.layout, model.fields()[field], model.offsets[field]}));
  }
  return points;
}

template <class Real>
Particles::State list_state(const ParticleArrays<Real>& cloud, const Picks& picks) {
  Particles::State state;
  for (int list = 0; list < std::ssize(state); ++list) {
    state[list] = list_of<std::int64_t>(picks, Particles::state_names[list], units::none,
                                        StateOf<Real>{cloud, list});
  }
  return state;
}

template <class Real>
void insert_state(Store<Real>& store, const Locator<Real>& locator, const Particles::State& part,
                  PinnedPool& pool) {
  const std::size_t length = part[0].count;
  const std::shared_ptr<void> pinned = pool.lend(part.size() * length * sizeof(std::int64_t));
  auto* lists = static_cast<std::int64_t*>(pinned.get());
  for (std::size_t list = 0; list < part.size(); ++list) {
    if (part[list].count != length || part[list].number != output::Number::int64) {
      throw std::invalid_argument(part[list].name + " does not have one integer for each particle");
    }
    std::ranges::copy(part[list].as<std::int64_t>(), lists + list * length);
  }
  admit(store, locator, static_cast<std::int64_t>(length), FromState<Real>{lists, length});
}

}  // namespace slabflow
