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

  /// The rows form a table of this shape. FFTW finds a poor plan for most lengths that are not a
  /// power of two, and a good one for their odd factor and the rest.
  int inner_rows = 0;
  int outer_rows = 0;

  Modes(int nx, int ny)
      : across(nx / 2 + 1),
        count(across * ny),
        padded((count + 15) / 16 * 16),
        inner_rows(on_gpu || ny % 16 != 0 ? ny : ny & -ny),
        outer_rows(ny / inner_rows) {}

  /// Where the mode with these wavenumbers lies.
  [[nodiscard]] SLABFLOW_INLINE int index(int along_x, int along_y) const {
    return (along_y % outer_rows * inner_rows + along_y % inner_rows) * across + along_x;
  }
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

  /// Transforms the first `levels` levels at these addresses. A GPU takes all of the rank's at
  /// once.
  void forward(const Real* field, Real* spectrum, int levels) const;

  /// Fills the field's ghost cells in x too, and destroys the spectrum.
  void inverse(Real* spectrum, Real* field, int levels) const;

  [[nodiscard]] std::size_t work_bytes() const;

 private:
  struct Plans;
  std::unique_ptr<Plans> plans_;
};

}  // namespace slabflow
