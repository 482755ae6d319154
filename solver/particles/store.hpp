#pragma once

#include <fmt/core.h>

#include <stdexcept>

#include "kernels/particles/arrays.hpp"
#include "kernels/particles/locator.hpp"
#include "kernels/particles/sort.hpp"
#include "mesh/ranks.hpp"

namespace slabflow {

inline constexpr std::int64_t most_particles_on_a_rank = 2'000'000'000;

/// Room for arrivals, where there are other ranks.
inline constexpr double particle_headroom = 1.25;

/// Numbers on the device that kernels count up.
class Counters {
 public:
  /// Sets all to zero.
  [[nodiscard]] Counters fresh() const {
    Kokkos::deep_copy(device(), values_, 0);
    return *this;
  }

  /// The count so far, which no other thread gets.
  [[nodiscard]] SLABFLOW_INLINE int next(int counter) const {
    return Kokkos::atomic_fetch_add(values_.data() + counter, 1);
  }

  SLABFLOW_INLINE void set(int counter, int value) const { values_(counter) = value; }

  [[nodiscard]] std::vector<int> read() const { return download(values_.data(), values_.size()); }

 private:
  DeviceArray<int> values_{"particle counters", 4};
};

template <class Real>
void copy_particles(const ParticleArrays<Real>& from, const ParticleArrays<Real>& to) {
  for_each(
      "particle_copy", from.count, SLABFLOW_LAMBDA(std::int64_t n) {
        to.put(static_cast<int>(n), from.get(static_cast<int>(n)));
      });
}

/// The memory of one rank's particles. On a single rank it never moves once it is filled, so a
/// recorded step stays valid.
template <class Real>
class Store {
 public:
  static constexpr int bytes_per_particle =
      sizeof(std::int64_t) + 6 * sizeof(Real) + sizeof(Laps) + KeySorter::bytes_per_item;

  [[nodiscard]] const ParticleArrays<Real>& cloud() const { return cloud_; }
  [[nodiscard]] KeySorter& sorter() { return sorter_; }
  [[nodiscard]] Counters fresh_counters() const { return counters_.fresh(); }
  [[nodiscard]] std::size_t bytes() const { return memory_.size() + sorter_.bytes(); }

  /// Keeps the first particles. Growing may move them, and lose what the sorter holds.
  void resize(std::int64_t count) {
    if (count > most_particles_on_a_rank) {
      throw std::runtime_error(fmt::format(
          "{} particles have gathered on a rank, which holds at most {}: use more ranks", count,
          most_particles_on_a_rank));
    }
    if (count > capacity_) {
      const double wanted =
          static_cast<double>(count) * (ranks::count() > 1 ? particle_headroom : 1);
      reallocate(std::min(static_cast<std::int64_t>(wanted), most_particles_on_a_rank));
    }
    cloud_.count = static_cast<int>(count);
  }

 private:
  void reallocate(std::int64_t capacity) {
    capacity_ = (capacity + warp_threads - 1) / warp_threads * warp_threads;  // whole cache lines
    device().fence();
    sorter_ = KeySorter();
    const DeviceArray<char> memory("particles",
                                   capacity_ * (bytes_per_particle - KeySorter::bytes_per_item));
    char* next = memory.data();
    const auto take = [&]<class T>(T*& column) {
      column = reinterpret_cast<T*>(next);
      next += capacity_ * sizeof(T);
    };
    ParticleArrays<Real> cloud;
    take(cloud.id);
    take(cloud.laps);
    for (auto& column : cloud.start) take(column);
    for (auto& column : cloud.shift) take(column);
    copy_particles(cloud_, cloud);
    device().fence();
    memory_ = memory;
    cloud_ = cloud;
    sorter_ = KeySorter(capacity_);
  }

  std::int64_t capacity_ = 0;
  DeviceArray<char> memory_;
  ParticleArrays<Real> cloud_;
  KeySorter sorter_;
  Counters counters_;
};

/// Adds those of `candidate(0)` to `candidate(count - 1)` that belong to this rank.
template <class Real, class Candidate>
void admit(Store<Real>& store, const Locator<Real>& locator, std::int64_t count,
           const Candidate& candidate) {
  const bool all = ranks::count() == 1;
  constexpr std::int64_t part = 1 << 30;  // which a counter can count
  std::int64_t admitted = all ? count : 0;
  for (std::int64_t first = 0; !all && first < count; first += part) {
    const Counters counters = store.fresh_counters();
    for_each(
        "particle_count", std::min(part, count - first), SLABFLOW_LAMBDA(std::int64_t n) {
          if (locator.own.holds(locator.layer_at(candidate(first + n).start[2]))) {
            static_cast<void>(counters.next(0));
          }
        });
    admitted += counters.read()[0];
  }

  const int before = store.cloud().count;
  store.resize(before + admitted);
  const ParticleArrays<Real> cloud = store.cloud();
  const Counters counters = store.fresh_counters();
  for_each(
      "particle_admit", count, SLABFLOW_LAMBDA(std::int64_t n) {
        const Particle<Real> particle = candidate(n);
        if (!locator.own.holds(locator.layer_at(particle.start[2]))) return;
        cloud.put(before + (all ? static_cast<int>(n) : counters.next(0)), particle);
      });
  device().fence();
}

}  // namespace slabflow
