#pragma once

#include <cstddef>
#include <memory>

#include "mesh/layout.hpp"

namespace slabflow {

/// The Fourier modes of one level: ny rows of nx / 2 + 1 complex numbers.
struct Modes {
  int across = 0;
  int count = 0;
  int padded = 0;  ///< from one level to the next, so that each starts on a cache line

  Modes(int nx, int ny) : across(nx / 2 + 1), count(across * ny), padded((count + 15) / 16 * 16) {}
};

/// Unnormalised 2D transforms of each of this rank's levels, by cuFFT or FFTW. A spectrum holds
/// real and imaginary parts in turn.
template <class Real>
class Fourier {
 public:
  explicit Fourier(const Layout& layout);
  ~Fourier();
  Fourier(const Fourier&) = delete;
  Fourier& operator=(const Fourier&) = delete;

  void forward(const Real* field, Real* spectrum) const;

  /// Fills the field's ghost cells in x too, and destroys the spectrum.
  void inverse(Real* spectrum, Real* field) const;

  [[nodiscard]] std::size_t work_bytes() const;

 private:
  struct Plans;
  std::unique_ptr<Plans> plans_;
};

}  // namespace slabflow
