#pragma once

#include <algorithm>
#include <complex>
#include <numbers>
#include <vector>

#include "mesh/lanes.hpp"

namespace slabflow::cpu {

/// A real row of even length, read as half as many complex numbers, has a transform Z from which
/// its own follows: X[k] = a[k] Z[k] + b[k] conj(Z[h - k]), with h half the length. The way back
/// has the same form. FFTW is twice as fast on complex numbers as on real ones.
template <class Real>
class Untangle {
  using Wide = Lanes<Real>;

 public:
  static bool suits(int length) { return length % 2 == 0 && length >= Wide::count; }

  Untangle(int length, bool forward) : length_(length), words_(forward ? length + 2 : length) {
    for (int k = 0; 2 * k < words_; ++k) {
      const double angle = std::numbers::pi * (0.5 + 2.0 * k / length);
      const std::complex<double> turn = std::polar(1.0, forward ? -angle : angle);
      const double scale = forward ? 0.5 : 1;
      const std::complex<double> a = scale * (1.0 + turn);
      const std::complex<double> b = scale * (1.0 - turn);
      const auto append = [](std::vector<Real>& to, double real, double imaginary) {
        to.insert(to.end(), {static_cast<Real>(real), static_cast<Real>(imaginary)});
      };
      append(own_, a.real(), a.real());
      append(own_swapped_, -a.imag(), a.imag());
      append(mirror_, b.real(), -b.real());
      append(mirror_swapped_, b.imag(), b.imag());
    }
  }

  /// `from` holds h + 1 complex numbers, and does not overlap `to`.
  void operator()(const Real* from, Real* to) const {
    const auto swapped = [](int lane) { return lane ^ 1; };
    const auto reversed = [](int lane) { return Wide::count - 1 - lane; };
    const Real* own = own_.data();
    const Real* own_swapped = own_swapped_.data();
    const Real* mirror = mirror_.data();
    const Real* mirror_swapped = mirror_swapped_.data();
    const Real* last = from + (length_ + 2 - Wide::count);
    const auto lanes_at = [&](int n) {
      const Wide here = Wide::load(from + n);
      const Wide there = Wide::load(last - n).permuted(reversed);
      const Wide sum =
          Wide::load(own + n) * here + Wide::load(own_swapped + n) * here.permuted(swapped) +
          Wide::load(mirror_swapped + n) * there + Wide::load(mirror + n) * there.permuted(swapped);
      sum.store(to + n);
    };
    const int end = words_ - Wide::count;
    for (int n = 0; n < end; n += Wide::count) lanes_at(n);
    lanes_at(end);
  }

 private:
  int length_;
  int words_;
  // What each real number of the result takes from the parts of Z[k] and of Z[h - k].
  std::vector<Real> own_;
  std::vector<Real> own_swapped_;
  std::vector<Real> mirror_;
  std::vector<Real> mirror_swapped_;
};

}  // namespace slabflow::cpu
