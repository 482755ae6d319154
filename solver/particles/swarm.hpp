#pragma once

#include <memory>

#include "solver/model/model.hpp"
#include "solver/model/stage_copies.hpp"
#include "solver/particles/particles.hpp"

namespace slabflow {

inline constexpr const char* particle_sort_kernel = "particle_sort";

/// The particles as the simulation drives them. Everything here is collective.
class Swarm : public Particles {
 public:
  /// Sends each particle to its rank and checks that all are there. For use between steps.
  virtual void settle() = 0;

  /// Keeps waiting particles in their place over the ground, boards the stepper if the step reaches
  /// past the release, and sorts if that is due.
  virtual void prepare(const StepSpan& span, const Dispatch& dispatch) = 0;

  /// Bounds the pieces in which settling particles take a step. Infinite if they do not settle.
  [[nodiscard]] virtual double longest_step() const = 0;

  /// Sorts now, if the options ask for any sorting.
  virtual void sort(const Dispatch& dispatch) = 0;

  virtual void add_statistics(output::Record& record, double time) = 0;

  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// Hands the stepper its passenger, in place of the last.
using Board = std::function<void(Passenger)>;

/// Nothing if the case has no particles.
template <class Real>
std::unique_ptr<Swarm> make_swarm(const Model<Real>& model, Board board,
                                  const ParticleOptions& options);

}  // namespace slabflow
