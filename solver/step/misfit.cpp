#include "solver/step/misfit.hpp"

#include <algorithm>
#include <array>
#include <queue>
#include <vector>

#include "solver/model/step_span.hpp"

namespace slabflow {
namespace {

/// Of the function's change over the step. A sine then gets some 13 steps a period.
constexpr double allowed_share = 2e-3;

/// Shares of the step at which no period is likely to hide.
constexpr std::array probes{0.21132486540518713, 0.7071067811865476};

/// The function at one height, and the parabola that a step takes it for.
class Fit {
 public:
  Fit(const Function& function, double z, Interval times)
      : function_(&function),
        z_(z),
        times_(times),
        values_{at(times.low), at(time_at(0.5)), at(times.high)} {}

  [[nodiscard]] double at(double time) const { return function_->unchecked({0, 0, z_, time}); }
  [[nodiscard]] double time_at(double share) const { return times_.low + share * times_.width(); }
  [[nodiscard]] Interval bounds(Interval times) const { return function_->bounds(z_, times); }

  /// Infinite if a value is not finite.
  [[nodiscard]] double change() const {
    const double width =
        hull(Interval::between(values_[0], values_[1]), Interval::between(values_[1], values_[2]))
            .width();
    return std::isfinite(width) ? width : INFINITY;
  }

  [[nodiscard]] double round_off() const {
    const auto noise = [&](double share) {
      return bounds({time_at(share), time_at(share) + hair_at(time_at(share))}).width();
    };
    // The lesser, since one of them may lie on a jump.
    const double width = std::min(noise(probes[0]), noise(probes[1]));
    return 16 * (std::isfinite(width) ? width : 0) + 1e-13 * std::abs(values_[1]);
  }

  [[nodiscard]] double miss(double time, double value) const {
    const double s = 2 * (time - times_.low) / times_.width() - 1;
    const auto [first, middle, last] = values_;
    const double parabola =
        middle + s * (last - first) / 2 + s * s * (first + last - 2 * middle) / 2;
    return std::isfinite(value) ? std::abs(value - parabola) : INFINITY;
  }

  [[nodiscard]] double miss(double time) const { return miss(time, at(time)); }

 private:
  const Function* function_;
  double z_;
  Interval times_;
  std::array<double, 3> values_;
};

/// Hunts for a burst between the samples: it lies where the bounds are wider than the values at a
/// span's ends explain. Bounds that are merely loose tighten as a span is halved; a burst's do not.
double hidden_miss(const Fit& fit, Interval times, double allowed) {
  struct Piece {
    Interval times;
    double first;
    double last;
    double unexplained;

    bool operator<(const Piece& other) const { return unexplained < other.unexplained; }
  };
  const auto piece = [&](Interval span, double first, double last) {
    return Piece{span, first, last, fit.bounds(span).width() - std::abs(last - first)};
  };
  const Piece whole = piece(times, fit.at(times.low), fit.at(times.high));
  if (whole.unexplained <= allowed) return 0;

  constexpr int most_halvings = 160;
  int patience = 24;  // halvings that may be spent on loose bounds
  std::priority_queue<Piece> suspects;
  suspects.push(whole);
  for (int n = 0; n < most_halvings && patience > 0 && suspects.top().unexplained > allowed; ++n) {
    const Piece worst = suspects.top();
    suspects.pop();
    const double time = (worst.times.low + worst.times.high) / 2;
    const double value = fit.at(time);
    if (fit.miss(time, value) > allowed) return fit.miss(time, value);
    const Piece early = piece({worst.times.low, time}, worst.first, value);
    const Piece late = piece({time, worst.times.high}, value, worst.last);
    if (std::max(early, late).unexplained < 0.75 * worst.unexplained) --patience;
    suspects.push(early);
    suspects.push(late);
  }
  return 0;
}

}  // namespace

double misfit(const Function& function, std::span<const double> heights, Interval times) {
  std::vector<Fit> fits;
  double allowed = 1e-30;
  for (const double z : heights.first(function.varies_vertically() ? heights.size() : 1)) {
    const Fit& fit = fits.emplace_back(function, z, times);
    allowed = std::max(allowed, allowed_share * fit.change() + fit.round_off());
  }
  if (!std::isfinite(allowed)) return INFINITY;

  double worst = 0;
  const auto is_sharp = [&](double miss) {
    worst = std::max(worst, miss / allowed);
    return worst > sharp_misfit;
  };
  const std::span nodes = function.times();
  const std::ranges::subrange nodes_inside(std::ranges::upper_bound(nodes, times.low),
                                           std::ranges::upper_bound(nodes, times.high));
  for (const Fit& fit : fits) {
    for (const double share : probes) {
      if (is_sharp(fit.miss(fit.time_at(share)))) return worst;
    }
    for (const double node : nodes_inside) {
      if (is_sharp(fit.miss(node))) return worst;
    }
  }
  if (worst > 1 || !nodes.empty()) return worst;
  for (const Fit& fit : fits) {
    if (is_sharp(hidden_miss(fit, times, allowed))) break;
  }
  return worst;
}

}  // namespace slabflow
