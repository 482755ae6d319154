#include "kernels/pressure/fourier.hpp"

#include <gtest/gtest.h>

#include <complex>
#include <numbers>
#include <random>

#include "mesh/machine.hpp"

namespace slabflow {
namespace {

template <class Real>
std::complex<double> by_definition(const Real* level, const Layout& layout, int kx, int ky) {
  std::complex<double> sum;
  for (int j = 0; j < layout.ny; ++j) {
    for (int i = 0; i < layout.nx; ++i) {
      const double turns =
          double(i * kx % layout.nx) / layout.nx + double(j * ky % layout.ny) / layout.ny;
      sum += double{level[j * layout.pitch + i]} * std::polar(1.0, -2 * std::numbers::pi * turns);
    }
  }
  return sum;
}

template <class Real>
void check_transforms(int nx, int ny) {
  constexpr int levels = 2;
  const Layout layout(Grid{nx, ny, levels}, {0, levels}, 1, sizeof(Real));
  const Modes modes(nx, ny);
  const double cells = nx * ny;
  const double tolerance = 30 * std::numeric_limits<Real>::epsilon();
  std::mt19937 random(1);
  std::vector<Real> values(levels * layout.plane);
  for (Real& value : values) value = std::uniform_real_distribution<Real>(-1, 1)(random);
  const FieldSet<Real> fields("there and back", layout, 2);
  const DeviceArray<Real> spectrum("spectrum", 2 * levels * modes.padded);
  const Fourier<Real> fourier(layout);
  upload(fields[0], values);

  fourier.forward(fields[0], spectrum.data(), levels);
  const auto found = download(spectrum.data() + 2 * modes.padded, 2 * modes.count);
  for (int n = 0; n < modes.count; ++n) {
    const int kx = n % modes.across;
    const int ky = n / modes.across;
    const int at = 2 * modes.index(kx, ky);
    const auto wanted = by_definition(&values[layout.plane], layout, kx, ky);
    ASSERT_LT(std::abs(std::complex<double>(found[at], found[at + 1]) - wanted), tolerance * cells)
        << "mode " << kx << ", " << ky;
  }

  fourier.inverse(spectrum.data(), fields[1], levels);
  const auto back = download(fields[1] - 1, values.size());
  for (int row = 0; row < levels * ny; ++row) {
    const int start = layout.cell(0, row % ny, row / ny).index;
    for (int i = -1; i <= nx; ++i) {
      ASSERT_NEAR(back[start + i + 1] / cells, values[start + (i + nx) % nx], tolerance) << i;
    }
  }
}

// A CPU pairs up even rows that fill a register, and splits columns with a factor of 16.
TEST(Fourier, IsTheDefinitionAndComesBack) {
  const machine::Session session;
  for (const int nx : {1, 2, 3, 4, 6, 8, 14, 16, 18, 31, 36}) {
    for (const int ny : {1, 5, 12, 16, 22, 48, 80}) {
      SCOPED_TRACE(testing::Message() << nx << "x" << ny);
      check_transforms<float>(nx, ny);
      check_transforms<double>(nx, ny);
    }
  }
}

}  // namespace
}  // namespace slabflow
