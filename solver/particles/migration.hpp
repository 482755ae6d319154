#pragma once

#include <span>

#include "mesh/exchange.hpp"
#include "solver/particles/store.hpp"

namespace slabflow {

/// Which way a particle must go to reach the rank that can sample it.
template <class Real>
struct Route {
  static constexpr int down = 0;
  static constexpr int up = 1;

  Locator<Real> locator;
  ParticleWalls<Real> walls;
  bool within_step = false;  ///< the shift counts

  [[nodiscard]] SLABFLOW_INLINE int layer(const ParticleArrays<Real>& cloud, int n) const {
    const Place<Real> start = cloud.start[2][n];
    return locator.layer_at(within_step ? walls.height(start, cloud.shift[2][n]) : start);
  }
};

/// The indices of the particles that leave: those going down from the front of one list, and those
/// going up from its back. Their order is a matter of chance, and no result depends on it.
struct Leavers {
  std::uint32_t* list = nullptr;
  int length = 0;
  std::array<int, 2> counts{};
  bool going_far = false;  ///< some go past the next rank

  [[nodiscard]] SLABFLOW_INLINE int total() const { return counts[0] + counts[1]; }
  [[nodiscard]] SLABFLOW_INLINE int operator[](int n) const {
    return static_cast<int>(list[n < counts[0] ? n : length - 1 - (n - counts[0])]);
  }
};

template <class Real>
Leavers find_leavers(Store<Real>& store, const Route<Real>& route, Levels near) {
  constexpr int far = 2;
  const ParticleArrays<Real> cloud = store.cloud();
  const Counters counters = store.fresh_counters();
  std::uint32_t* list = store.sorter().order();
  for_each(
      "particle_leavers", cloud.count, SLABFLOW_LAMBDA(std::int64_t n) {
        const int layer = route.layer(cloud, static_cast<int>(n));
        if (route.locator.own.holds(layer)) return;
        const int slot = layer < route.locator.own.begin
                             ? counters.next(Route<Real>::down)
                             : cloud.count - 1 - counters.next(Route<Real>::up);
        list[slot] = static_cast<std::uint32_t>(n);
        if (!near.holds(layer)) static_cast<void>(counters.next(far));
      });
  const std::vector<int> counts = counters.read();
  return {list, cloud.count, {counts[0], counts[1]}, counts[far] > 0};
}

/// Copies the leavers to `parcel`, and fills their places with the last particles that stay.
template <class Real>
void take_out(Store<Real>& store, const Route<Real>& route, const Leavers& leavers,
              Particle<Real>* parcel) {
  const ParticleArrays<Real> cloud = store.cloud();
  const int staying = cloud.count - leavers.total();
  const Counters counters = store.fresh_counters();
  std::uint32_t* holes = store.sorter().keys();
  for_each(
      "particle_pack", leavers.total(), SLABFLOW_LAMBDA(std::int64_t n) {
        const int index = leavers[static_cast<int>(n)];
        parcel[n] = cloud.get(index);
        if (index < staying) holes[counters.next(0)] = index;
      });
  for_each(
      "particle_close_up", leavers.total(), SLABFLOW_LAMBDA(std::int64_t n) {
        const int index = staying + static_cast<int>(n);
        if (!route.locator.own.holds(route.layer(cloud, index))) return;
        cloud.put(static_cast<int>(holes[counters.next(1)]), cloud.get(index));
      });
  store.resize(staying);
}

template <class Real>
void take_in(Store<Real>& store, const Particle<Real>* parcel, std::int64_t count) {
  const int before = store.cloud().count;
  store.resize(before + count);
  const ParticleArrays<Real> cloud = store.cloud();
  for_each(
      "particle_unpack", count,
      SLABFLOW_LAMBDA(std::int64_t n) { cloud.put(before + static_cast<int>(n), parcel[n]); });
}

/// Hands particles from neighbour to neighbour until each is on its own rank.
template <class Real>
class Migration {
 public:
  explicit Migration(int levels)
      : near_{
            share_of(levels, std::max(ranks::rank() - 1, 0), ranks::count()).begin,
            share_of(levels, std::min(ranks::rank() + 1, ranks::count() - 1), ranks::count()).end} {
  }

  /// Collective.
  void operator()(Store<Real>& store, const Route<Real>& route) {
    if (ranks::count() == 1) return;
    std::array<double, 1> going_far{};
    do {
      const Leavers leavers = find_leavers(store, route, near_);
      pass_on(store, route, leavers);
      going_far[0] = leavers.going_far ? 1 : 0;
      ranks::max(going_far);
    } while (going_far[0] > 0);
  }

 private:
  template <class Visit>
  static void for_neighbours(const Visit& visit) {
    if (ranks::rank() > 0) visit(Route<Real>::down, ranks::rank() - 1);
    if (ranks::rank() + 1 < ranks::count()) visit(Route<Real>::up, ranks::rank() + 1);
  }

  void pass_on(Store<Real>& store, const Route<Real>& route, const Leavers& leavers) {
    std::array<int, 2> arriving{};
    for_neighbours([&](int way, int rank) {
      counts_.send(rank, std::as_bytes(std::span(&leavers.counts[way], 1)));
      counts_.receive(rank, std::as_writable_bytes(std::span(&arriving[way], 1)));
    });
    counts_.wait();

    const std::size_t arrivals = std::size_t{0} + arriving[0] + arriving[1];
    if (const std::size_t needed = leavers.total() + arrivals; needed > parcels_.size()) {
      parcels_ = {};
      parcels_ = DeviceArray<Particle<Real>>("migrating particles", needed + needed / 2);
    }
    Particle<Real>* outgoing = parcels_.data();
    Particle<Real>* incoming = outgoing + leavers.total();
    take_out(store, route, leavers, outgoing);
    for_neighbours([&](int way, int rank) {
      constexpr int most = 1 << 24;  // in one message, which MPI limits to 2 GiB
      for (int n = 0; n < leavers.counts[way]; n += most) {
        exchange_.send(rank, outgoing + way * leavers.counts[0] + n,
                       std::min(most, leavers.counts[way] - n));
      }
      for (int n = 0; n < arriving[way]; n += most) {
        exchange_.receive(rank, incoming + way * arriving[0] + n,
                          std::min(most, arriving[way] - n));
      }
    });
    exchange_.complete();
    take_in(store, incoming, static_cast<std::int64_t>(arrivals));
  }

  Levels near_;  ///< of this rank and its neighbours
  ranks::Messages counts_;
  Exchange exchange_;
  DeviceArray<Particle<Real>> parcels_;
};

}  // namespace slabflow
