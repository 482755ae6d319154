#include <fftw3.h>

#include <array>
#include <stdexcept>

#include "kernels/pressure/fourier.hpp"

namespace slabflow {
namespace {

template <class Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Complex = fftwf_complex;
  using Plan = fftwf_plan_s;
  static constexpr auto plan_forward = fftwf_plan_many_dft_r2c;
  static constexpr auto plan_inverse = fftwf_plan_many_dft_c2r;
  static constexpr auto forward = fftwf_execute_dft_r2c;
  static constexpr auto inverse = fftwf_execute_dft_c2r;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Complex = fftw_complex;
  using Plan = fftw_plan_s;
  static constexpr auto plan_forward = fftw_plan_many_dft_r2c;
  static constexpr auto plan_inverse = fftw_plan_many_dft_c2r;
  static constexpr auto forward = fftw_execute_dft_r2c;
  static constexpr auto inverse = fftw_execute_dft_c2r;
  static constexpr auto destroy = fftw_destroy_plan;
};

template <class Real>
auto* as_complex(Real* values) {
  return reinterpret_cast<typename Fftw<Real>::Complex*>(values);
}

template <class Real>
std::shared_ptr<typename Fftw<Real>::Plan> owned(typename Fftw<Real>::Plan* plan) {
  if (plan == nullptr) throw std::runtime_error("FFTW could not plan the transform");
  return {plan, Fftw<Real>::destroy};
}

}  // namespace

template <class Real>
struct Fourier<Real>::Plans {
  Layout layout;
  std::size_t spectrum_stride = 0;
  std::shared_ptr<typename Fftw<Real>::Plan> forward;
  std::shared_ptr<typename Fftw<Real>::Plan> inverse;
};

template <class Real>
Fourier<Real>::Fourier(const Layout& layout) : plans_(std::make_unique<Plans>()) {
  const Modes modes(layout.nx, layout.ny);
  const std::array size{layout.ny, layout.nx};
  const std::array real_shape{layout.ny, layout.pitch};
  const std::array complex_shape{layout.ny, modes.across};
  const DeviceArray<Real> level("FFT sample level", layout.plane);
  const DeviceArray<Real> spectrum("FFT sample spectrum",
                                   2 * static_cast<std::size_t>(modes.padded));
  plans_->layout = layout;
  plans_->spectrum_stride = spectrum.size();
  // A measured plan would depend on timing, and a run must repeat bit for bit.
  plans_->forward = owned<Real>(Fftw<Real>::plan_forward(
      2, size.data(), 1, level.data(), real_shape.data(), 1, 0, as_complex(spectrum.data()),
      complex_shape.data(), 1, 0, FFTW_ESTIMATE));
  plans_->inverse = owned<Real>(
      Fftw<Real>::plan_inverse(2, size.data(), 1, as_complex(spectrum.data()), complex_shape.data(),
                               1, 0, level.data(), real_shape.data(), 1, 0, FFTW_ESTIMATE));
}

template <class Real>
Fourier<Real>::~Fourier() = default;

template <class Real>
void Fourier<Real>::forward(const Real* field, Real* spectrum) const {
  const Plans& plans = *plans_;
  auto* input = const_cast<Real*>(field);  // left unchanged, though the interface does not say so
#pragma omp parallel for schedule(static)
  for (int n = 0; n < plans.layout.levels.count(); ++n) {
    Fftw<Real>::forward(plans.forward.get(), input + n * plans.layout.plane,
                        as_complex(spectrum + n * plans.spectrum_stride));
  }
}

template <class Real>
void Fourier<Real>::inverse(Real* spectrum, Real* field) const {
  const Plans& plans = *plans_;
  const Layout& layout = plans.layout;
#pragma omp parallel for schedule(static)
  for (int n = 0; n < layout.levels.count(); ++n) {
    Real* level = field + n * layout.plane;
    Fftw<Real>::inverse(plans.inverse.get(), as_complex(spectrum + n * plans.spectrum_stride),
                        level);
    for (int j = 0; j < layout.ny; ++j) layout.wrap_row(level + j * layout.pitch);
  }
}

template <class Real>
std::size_t Fourier<Real>::work_bytes() const {
  return 0;
}

template class Fourier<float>;
template class Fourier<double>;

}  // namespace slabflow
