#pragma once

#include "kernels/level/metrics.hpp"
#include "kernels/physics/arithmetic.hpp"
#include "kernels/physics/operators.hpp"

/// Advective fluxes of a quantity that lives on the faces across `Home`, or at the centres.
namespace slabflow {

/// The velocity through a side of the quantity's control volume, over `carrier_scale`.
template <Axis Home, class Level, class Real, class At>
SLABFLOW_INLINE Real carrier(const Level& level, const Velocity<Real>& velocity, At side) {
  if constexpr (Home == Axis::none) {
    return velocity(side);
  } else if constexpr (Home == Axis::z) {
    const auto& weight = level.carrier_weight[At::z + 2];
    return weight.below * velocity(behind<Home>(side)) + weight.above * velocity(ahead<Home>(side));
  } else {
    return velocity(behind<Home>(side)) + velocity(ahead<Home>(side));
  }
}

template <Axis Home>
inline constexpr double carrier_scale = Home == Axis::x || Home == Axis::y ? 0.5 : 1;

template <Axis A, class At, class Level>
SLABFLOW_INLINE auto upwind_weights(const Level& level) {
  if constexpr (A == Axis::z) {
    return level.upwind_weights[At::z + 2];
  } else {
    return UpwindWeights<typename Level::Real>::with_room_for(3);
  }
}

/// Second order. It conserves energy and variance.
struct Centred {
  static constexpr double scale = 0.5;

  template <Axis A, class Level, class Real, class Quantity, class At>
  SLABFLOW_INLINE static Real value(const Level& /*level*/, Real /*speed*/, const Quantity& q,
                                    At side) {
    return (q(behind<A>(side)) + q(ahead<A>(side))) * Real(scale);
  }

  template <Axis A, class Level, class Real, class Quantity, class At>
  SLABFLOW_INLINE static Real flux(const Level& /*level*/, Real speed, const Quantity& q, At side) {
    return speed * (q(behind<A>(side)) + q(ahead<A>(side)));
  }
};

/// Fifth order (Wicker and Skamarock 2002).
struct Upwind {
  static constexpr double scale = 1.0 / 60;

  template <class Real>
  struct Parts {
    Real centred;
    Real dissipative;
  };

  template <Axis A, class Real, class Level, class Quantity, class At>
  SLABFLOW_INLINE static Parts<Real> parts(const Level& level, const Quantity& q, At side) {
    auto weights = upwind_weights<A, At>(level);
    const Real back1 = q(shift<A, -1>(side));
    const Real back2 = q(shift<A, -3>(side));
    const Real back3 = q(shift<A, -5>(side));
    const Real front1 = q(shift<A, 1>(side));
    const Real front2 = q(shift<A, 3>(side));
    const Real front3 = q(shift<A, 5>(side));
    return {weights.centred[2] * (front3 + back3) + weights.centred[1] * (front2 + back2) +
                weights.centred[0] * (front1 + back1),
            weights.centred[2] * (front3 - back3) + weights.dissipative[1] * (front2 - back2) +
                weights.dissipative[0] * (front1 - back1)};
  }

  template <Axis A, class Level, class Real, class Quantity, class At>
  SLABFLOW_INLINE static Real value(const Level& level, Real speed, const Quantity& q, At side) {
    auto [centred, dissipative] = parts<A, Real>(level, q, side);
    return (centred - either(speed > 0, dissipative, -dissipative)) * Real(scale);
  }

  template <Axis A, class Level, class Real, class Quantity, class At>
  SLABFLOW_INLINE static Real flux(const Level& level, Real speed, const Quantity& q, At side) {
    auto [centred, dissipative] = parts<A, Real>(level, q, side);
    return speed * centred - fabs(speed) * dissipative;
  }
};

/// The fifth-order value, kept from leaving the upstream cell's by more than the difference on
/// either side of that cell. A stage then makes no new extreme, up to a Courant number of 1/2.
struct Limited {
  static constexpr double scale = 1;

  template <Axis A, class Level, class Real, class Quantity, class At>
  SLABFLOW_INLINE static Real flux(const Level& level, Real speed, const Quantity& q, At side) {
    const Real back1 = q(shift<A, -1>(side));
    const Real back2 = q(shift<A, -3>(side));
    const Real front1 = q(shift<A, 1>(side));
    const Real front2 = q(shift<A, 3>(side));
    const auto forward = speed > 0;
    const Real source = either(forward, back1, front1);
    const Real onward = either(forward, front1, back1) - source;
    const Real arriving =
        (source - either(forward, back2, front2)) * upwind_weights<A, At>(level).sees_upstream;
    const Real high = larger(smaller(onward, arriving), Real(0));
    const Real low = smaller(larger(onward, arriving), Real(0));
    return speed * (source + clamped(Upwind::value<A>(level, speed, q, side) - source, low, high));
  }
};

/// The flux is `scale` times `across`: the halves of all the averages wait for one multiplication
/// after the sides are summed.
template <class Scheme, class Level, class Real, Axis Home>
struct AdvectiveFlux {
  static constexpr auto scale = Scalar<Real>(Scheme::scale * carrier_scale<Home>);

  const Level& level;
  const Velocity<Real>& velocity;
  const Field<Real, Home>& quantity;

  template <Axis A, class At>
  [[nodiscard]] SLABFLOW_INLINE Real across(At side) const {
    return Scheme::template flux<A>(level, carrier<Home>(level, velocity, side), quantity, side);
  }
};

/// The scheme's flux of a scalar, but a cell gives away nothing below the floor, and at most twice
/// what it holds above it. Elsewhere the scheme is as it was.
template <class Scheme, class Level, class Real>
struct FlooredFlux {
  static constexpr auto scale = Scalar<Real>(1);

  const Level& level;
  const Velocity<Real>& velocity;
  const Field<Real>& quantity;
  Scalar<Real> floor;

  template <Axis A, class At>
  [[nodiscard]] SLABFLOW_INLINE Real across(At side) const {
    const Real speed = velocity(side);
    const Real source = either(speed > 0, quantity(behind<A>(side)), quantity(ahead<A>(side)));
    const Real value = Scheme::template value<A>(level, speed, quantity, side);
    return speed * larger(smaller(value, 2 * source - floor), Real(floor));
  }
};

}  // namespace slabflow
