#include <fftw3.h>
#include <omp.h>

#include <array>
#include <stdexcept>

#include "kernels/pressure/fourier.hpp"
#include "kernels/pressure/untangle_cpu.hpp"

namespace slabflow {
namespace {

template <class Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Complex = fftwf_complex;
  using Plan = fftwf_plan_s;
  static constexpr auto plan_complex = fftwf_plan_guru_dft;
  static constexpr auto plan_from_real = fftwf_plan_guru_dft_r2c;
  static constexpr auto plan_to_real = fftwf_plan_guru_dft_c2r;
  static constexpr auto complex = fftwf_execute_dft;
  static constexpr auto from_real = fftwf_execute_dft_r2c;
  static constexpr auto to_real = fftwf_execute_dft_c2r;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Complex = fftw_complex;
  using Plan = fftw_plan_s;
  static constexpr auto plan_complex = fftw_plan_guru_dft;
  static constexpr auto plan_from_real = fftw_plan_guru_dft_r2c;
  static constexpr auto plan_to_real = fftw_plan_guru_dft_c2r;
  static constexpr auto complex = fftw_execute_dft;
  static constexpr auto from_real = fftw_execute_dft_r2c;
  static constexpr auto to_real = fftw_execute_dft_c2r;
  static constexpr auto destroy = fftw_destroy_plan;
};

/// A measured plan would depend on timing, and a run must repeat bit for bit.
constexpr unsigned planning = FFTW_ESTIMATE;

template <class Real>
auto* as_complex(Real* values) {
  return reinterpret_cast<typename Fftw<Real>::Complex*>(values);
}

template <class Real>
using Plan = std::shared_ptr<typename Fftw<Real>::Plan>;

template <class Real>
Plan<Real> owned(typename Fftw<Real>::Plan* plan) {
  if (plan == nullptr) throw std::runtime_error("FFTW could not plan the transform");
  return {plan, Fftw<Real>::destroy};
}

/// Rows that are transformed together: few enough to stay in the first cache.
int batch_of(int rows) {
  int batch = std::min(rows, 8);
  while (rows % batch != 0) --batch;
  return batch;
}

}  // namespace

/// Rows go from the field to a thread's buffer, and on to their place in the spectrum. Columns are
/// transformed there.
template <class Real>
struct Fourier<Real>::Plans {
  using Library = Fftw<Real>;

  Layout layout;
  Modes modes{layout.nx, layout.ny};
  bool in_pairs = cpu::Untangle<Real>::suits(layout.nx);
  cpu::Untangle<Real> untangle{layout.nx, true};
  cpu::Untangle<Real> tangle{layout.nx, false};
  int batch = batch_of(layout.ny);
  int buffer_pitch = (layout.nx / 16 + 1) * 16;  ///< whole cache lines
  DeviceArray<Real> buffers{"FFT rows", buffer_start(omp_get_max_threads())};
  std::vector<int> places = std::vector<int>(layout.ny);  ///< of each row of cells in a spectrum
  Plan<Real> rows_forward{};
  Plan<Real> rows_inverse{};
  Plan<Real> columns_forward{};
  Plan<Real> columns_inverse{};

  explicit Plans(const Layout& the_layout) : layout(the_layout) {
    plan_rows();
    plan_columns();
  }

  [[nodiscard]] std::size_t buffer_start(std::size_t thread) const {
    return thread * batch * buffer_pitch;
  }

  [[nodiscard]] Real* buffer() const { return buffers.data() + buffer_start(omp_get_thread_num()); }

  void plan_rows() {
    const DeviceArray<Real> sample("FFT sample rows",
                                   static_cast<std::size_t>(batch) * layout.pitch);
    Real* cells = sample.data();
    const int per_number = in_pairs ? 2 : 1;
    const fftw_iodim row{layout.nx / per_number, 1, 1};
    const fftw_iodim there{batch, layout.pitch / per_number, buffer_pitch / 2};
    const fftw_iodim back{batch, there.os, there.is};
    auto* waves = as_complex(buffer());
    if (in_pairs) {
      auto* pairs = as_complex(cells);
      rows_forward = owned<Real>(
          Library::plan_complex(1, &row, 1, &there, pairs, waves, FFTW_FORWARD, planning));
      rows_inverse = owned<Real>(
          Library::plan_complex(1, &row, 1, &back, waves, pairs, FFTW_BACKWARD, planning));
    } else {
      rows_forward =
          owned<Real>(Library::plan_from_real(1, &row, 1, &there, cells, waves, planning));
      rows_inverse = owned<Real>(Library::plan_to_real(1, &row, 1, &back, waves, cells, planning));
    }
  }

  /// Good's prime-factor algorithm: with its rows in this order, a column is a 2D transform.
  void plan_columns() {
    const int outer = modes.outer_rows;
    const int inner = modes.inner_rows;
    for (int row = 0; row < layout.ny; ++row) {
      places[(row / inner * inner + row % inner * outer) % layout.ny] = 2 * row * modes.across;
    }
    const DeviceArray<Real> sample("FFT sample spectrum",
                                   2 * static_cast<std::size_t>(modes.padded));
    auto* waves = as_complex(sample.data());
    const std::array<fftw_iodim, 2> column{
        {{outer, inner * modes.across, inner * modes.across}, {inner, modes.across, modes.across}}};
    const fftw_iodim all{modes.across, 1, 1};
    const auto plan = [&](int sign) {
      return owned<Real>(
          Library::plan_complex(2, column.data(), 1, &all, waves, waves, sign, planning));
    };
    columns_forward = plan(FFTW_FORWARD);
    columns_inverse = plan(FFTW_BACKWARD);
  }

  void forward(Real* level, Real* spectrum) const {
    Real* rows = buffer();
    for (int j = 0; j < layout.ny; j += batch) {
      Real* cells = level + j * layout.pitch;
      if (in_pairs) {
        Library::complex(rows_forward.get(), as_complex(cells), as_complex(rows));
        for (int n = 0; n < batch; ++n)
          std::copy_n(rows + n * buffer_pitch, 2, rows + n * buffer_pitch + layout.nx);
      } else {
        Library::from_real(rows_forward.get(), cells, as_complex(rows));
      }
      for (int n = 0; n < batch; ++n) {
        const Real* row = rows + n * buffer_pitch;
        if (in_pairs) {
          untangle(row, spectrum + places[j + n]);
        } else {
          std::copy_n(row, 2 * modes.across, spectrum + places[j + n]);
        }
      }
    }
    Library::complex(columns_forward.get(), as_complex(spectrum), as_complex(spectrum));
  }

  void inverse(Real* spectrum, Real* level) const {
    Library::complex(columns_inverse.get(), as_complex(spectrum), as_complex(spectrum));
    Real* rows = buffer();
    for (int j = 0; j < layout.ny; j += batch) {
      for (int n = 0; n < batch; ++n) {
        Real* row = rows + n * buffer_pitch;
        if (in_pairs) {
          tangle(spectrum + places[j + n], row);
        } else {
          std::copy_n(spectrum + places[j + n], 2 * modes.across, row);
        }
      }
      Real* cells = level + j * layout.pitch;
      if (in_pairs) {
        Library::complex(rows_inverse.get(), as_complex(rows), as_complex(cells));
      } else {
        Library::to_real(rows_inverse.get(), as_complex(rows), cells);
      }
      for (int n = 0; n < batch; ++n) layout.wrap_row(cells + n * layout.pitch);
    }
  }
};

template <class Real>
Fourier<Real>::Fourier(const Layout& layout) : plans_(std::make_unique<Plans>(layout)) {}

template <class Real>
Fourier<Real>::~Fourier() = default;

template <class Real>
void Fourier<Real>::forward(const Real* field, Real* spectrum, int levels) const {
  const Plans& plans = *plans_;
  auto* input = const_cast<Real*>(field);  // left unchanged, though the interface does not say so
#pragma omp parallel for schedule(static)
  for (std::ptrdiff_t n = 0; n < levels; ++n) {
    plans.forward(input + n * plans.layout.plane, spectrum + 2 * n * plans.modes.padded);
  }
}

template <class Real>
void Fourier<Real>::inverse(Real* spectrum, Real* field, int levels) const {
  const Plans& plans = *plans_;
#pragma omp parallel for schedule(static)
  for (std::ptrdiff_t n = 0; n < levels; ++n) {
    plans.inverse(spectrum + 2 * n * plans.modes.padded, field + n * plans.layout.plane);
  }
}

template <class Real>
std::size_t Fourier<Real>::work_bytes() const {
  return plans_->buffers.size() * sizeof(Real);
}

template class Fourier<float>;
template class Fourier<double>;

}  // namespace slabflow
