#pragma once

#include <concepts>

#include "kernels/level/hydrostatics.hpp"
#include "mesh/grid.hpp"

namespace slabflow {

/// A level term is a plain struct with one of two functions that fill it for level k:
///     void compute(const Column<Real>&, int k);
///     void compute(const Column<Real>&, int k, const Hydrostatics<Real>&);
/// One whose inputs can change during a run takes the first form, and declares
///     static constexpr bool varies = true;
template <class Term, class Real>
concept NeedsHydrostatics = requires(Term term, Column<Real> column, Hydrostatics<Real> faces) {
  term.compute(column, 0, faces);
};

template <class Term>
concept Varies = Term::varies;

template <class Term, class... Others>
concept OneOf = (std::same_as<Term, Others> || ...);

/// The level terms that one kernel receives. It cannot tell which strategy made them.
template <class R, template <class> class... Terms>
struct alignas(16) LevelTerms : Terms<R>... {
  using Real = R;

  static_assert(!((Varies<Terms<R>> && NeedsHydrostatics<Terms<R>, R>) || ...),
                "a term that varies gets no Hydrostatics: make it two terms");

  /// Whether a term varies that is not among the `Known`.
  template <class... Known>
  static constexpr bool varies_beyond = ((Varies<Terms<R>> && !OneOf<Terms<R>, Known...>) || ...);

  /// Computes the terms that need no reference state, dealt out in turn to `workers` workers.
  SLABFLOW_INLINE void compute_plain(const Column<Real>& column, int k, int worker = 0,
                                     int workers = 1) {
    int turn = 0;
    ((NeedsHydrostatics<Terms<R>, R> || turn++ % workers != worker
          ? void()
          : compute_one<Terms<R>>(column, k, {})),
     ...);
  }

  SLABFLOW_INLINE void compute_hydrostatic(const Column<Real>& column, int k,
                                           const Hydrostatics<Real>& faces) {
    ((NeedsHydrostatics<Terms<R>, R> ? compute_one<Terms<R>>(column, k, faces) : void()), ...);
  }

  SLABFLOW_INLINE void compute_varying(const Column<Real>& column, int k) {
    ((Varies<Terms<R>> ? compute_one<Terms<R>>(column, k, {}) : void()), ...);
  }

  SLABFLOW_INLINE void compute_all(const Column<Real>& column, int k) {
    compute_plain(column, k);
    compute_hydrostatic(column, k, hydrostatics_at(column, k));
  }

 private:
  template <class Term>
  SLABFLOW_INLINE void compute_one(const Column<Real>& column, int k,
                                   [[maybe_unused]] const Hydrostatics<Real>& faces) {
    if constexpr (NeedsHydrostatics<Term, Real>) {
      Term::compute(column, k, faces);
    } else {
      Term::compute(column, k);
    }
  }
};

/// The `precompute` strategy: a kernel's level terms for every level.
template <class Level>
class LevelTable {
 public:
  using Inputs = Column<typename Level::Real>;

  LevelTable(const std::string& label, const Inputs& column) : rows_(label, column.nz) {
    fill(column);
  }

  void fill(const Inputs& column) const {
    Level* rows = rows_.data();
    for_each(
        "level_table", column.nz,
        SLABFLOW_LAMBDA(std::int64_t k) { rows[k].compute_all(column, static_cast<int>(k)); });
  }

  /// Computes again the terms whose inputs can change.
  void refresh(const Inputs& column, Levels levels) const {
    Level* rows = rows_.data();
    for_each(
        "level_table", levels.count(), SLABFLOW_LAMBDA(std::int64_t n) {
          const int k = levels.begin + static_cast<int>(n);
          rows[k].compute_varying(column, k);
        });
  }

  [[nodiscard]] Level* rows() const { return rows_.data(); }

 private:
  DeviceArray<Level> rows_;
};

}  // namespace slabflow
