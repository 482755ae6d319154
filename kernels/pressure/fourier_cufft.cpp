#include <cufft.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "kernels/pressure/fourier.hpp"

namespace slabflow {
namespace {

void check(cufftResult status) {
  if (status != CUFFT_SUCCESS) {
    throw std::runtime_error("cuFFT failed with status " + std::to_string(status));
  }
}

class Plan {
 public:
  Plan() { check(cufftCreate(&handle_)); }
  ~Plan() { cufftDestroy(handle_); }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  /// Returns the bytes of work space that the plan needs.
  std::size_t make(const Layout& layout, cufftType type) const {
    const Modes modes(layout.nx, layout.ny);
    std::array<long long, 2> size{layout.ny, layout.nx};
    std::array<long long, 2> in{layout.ny, layout.pitch};
    std::array<long long, 2> out{layout.ny, modes.across};
    long long in_distance = layout.plane;
    long long out_distance = modes.padded;
    if (type == CUFFT_C2R || type == CUFFT_Z2D) {
      std::swap(in, out);
      std::swap(in_distance, out_distance);
    }
    const int skipped = layout.ny == 1 ? 1 : 0;
    std::size_t bytes = 0;
    check(cufftSetAutoAllocation(handle_, 0));
    check(cufftMakePlanMany64(handle_, 2 - skipped, &size[skipped], &in[skipped], 1, in_distance,
                              &out[skipped], 1, out_distance, type, layout.levels.count(), &bytes));
    check(cufftSetStream(handle_, device().cuda_stream()));
    return bytes;
  }

  [[nodiscard]] cufftHandle handle() const { return handle_; }

 private:
  cufftHandle handle_ = 0;
};

template <class Real>
void fill_ghosts(const Layout& layout, Real* field) {
  const int per_row = 2 * layout.images;
  for_each(
      "pressure_ghosts", std::int64_t{per_row} * layout.ny * layout.levels.count(),
      SLABFLOW_LAMBDA(std::int64_t n) {
        Real* row = field + n / per_row * layout.pitch;
        const int ghost = static_cast<int>(n % per_row) - layout.images;
        const int i = ghost < 0 ? ghost : layout.nx + ghost;
        row[i] = row[(i % layout.nx + layout.nx) % layout.nx];
      });
}

}  // namespace

template <class Real>
struct Fourier<Real>::Plans {
  Layout layout;
  Plan forward;
  Plan inverse;
  DeviceArray<char> work;  ///< shared; most sizes need none

  void check_batch(int levels) const {
    if (levels != layout.levels.count()) throw std::logic_error("cuFFT is planned for all levels");
  }
};

template <class Real>
Fourier<Real>::Fourier(const Layout& layout) : plans_(std::make_unique<Plans>()) {
  constexpr bool single = std::is_same_v<Real, float>;
  plans_->layout = layout;
  const std::size_t bytes = std::max(plans_->forward.make(layout, single ? CUFFT_R2C : CUFFT_D2Z),
                                     plans_->inverse.make(layout, single ? CUFFT_C2R : CUFFT_Z2D));
  if (bytes == 0) return;
  plans_->work = DeviceArray<char>("FFT work space", bytes);
  check(cufftSetWorkArea(plans_->forward.handle(), plans_->work.data()));
  check(cufftSetWorkArea(plans_->inverse.handle(), plans_->work.data()));
}

template <class Real>
Fourier<Real>::~Fourier() = default;

template <class Real>
void Fourier<Real>::forward(const Real* field, Real* spectrum, int levels) const {
  plans_->check_batch(levels);
  auto* input = const_cast<Real*>(field);  // left unchanged, though the interface does not say so
  if constexpr (std::is_same_v<Real, float>) {
    check(cufftExecR2C(plans_->forward.handle(), input, reinterpret_cast<float2*>(spectrum)));
  } else {
    check(cufftExecD2Z(plans_->forward.handle(), input, reinterpret_cast<double2*>(spectrum)));
  }
}

template <class Real>
void Fourier<Real>::inverse(Real* spectrum, Real* field, int levels) const {
  plans_->check_batch(levels);
  if constexpr (std::is_same_v<Real, float>) {
    check(cufftExecC2R(plans_->inverse.handle(), reinterpret_cast<float2*>(spectrum), field));
  } else {
    check(cufftExecZ2D(plans_->inverse.handle(), reinterpret_cast<double2*>(spectrum), field));
  }
  fill_ghosts(plans_->layout, field);
}

template <class Real>
std::size_t Fourier<Real>::work_bytes() const {
  return plans_->work.size();
}

template class Fourier<float>;
template class Fourier<double>;

}  // namespace slabflow
