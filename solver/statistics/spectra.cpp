#include "solver/statistics/spectra.hpp"

#include <fmt/core.h>

#include <numbers>

namespace slabflow {
namespace {

/// Adds up the power of all modes that share a wavenumber in one direction.
template <class Real>
struct FoldModes {
  Layout layout;
  Modes modes;
  const Real* spectrum;
  bool along_x;
  int wavenumbers;
  double scale;
  double* result;  ///< [level][wavenumber]

  [[nodiscard]] SLABFLOW_INLINE double power(std::int64_t level, int i, int j) const {
    if (i == 0 && j == 0) return 0;
    const Real* mode = spectrum + 2 * (level * modes.padded + modes.index(i, j));
    const bool has_mirror = i > 0 && 2 * i != layout.nx;  // which the transform leaves out
    return (has_mirror ? 2 : 1) * (square<double>(mode[0]) + square<double>(mode[1]));
  }

  SLABFLOW_INLINE void operator()(std::int64_t n) const {
    const std::int64_t level = n / wavenumbers;
    const auto m = static_cast<int>(n % wavenumbers);
    double total = 0;
    if (along_x) {
      for (int j = 0; j < layout.ny; ++j) total += power(level, m, j);
    } else {
      const bool has_mirror = m > 0 && 2 * m != layout.ny;
      for (int i = 0; i < modes.across; ++i) {
        total += power(level, i, m) + (has_mirror ? power(level, i, layout.ny - m) : 0);
      }
    }
    result[n] = total * scale;
  }
};

}  // namespace

template <class Real>
void add_spectra(Report& report, const Model<Real>& model) {
  const Layout& layout = model.layout;
  const Grid& grid = model.setup.grid;
  const auto levels = static_cast<std::size_t>(layout.levels.count());
  const DeviceArray<double> folded("spectra", levels * (std::max(grid.nx, grid.ny) / 2 + 1));
  for (int field = 0; field < model.field_count; ++field) {
    model.fourier.forward(model.fields()[field], model.spectrum(), layout.levels.count());
    const std::string& name = model.setup.fields[field].name;
    const Units unit = units::of_field(model.setup, field);
    const bool on_faces = field == field_number::w;
    for (const bool along_x : {true, false}) {
      const int wavenumbers = (along_x ? grid.nx : grid.ny) / 2 + 1;
      const double spacing = 2 * std::numbers::pi / (along_x ? grid.length_x : grid.length_y);
      const double scale = 1 / (square(static_cast<double>(grid.cells_per_level())) * spacing);
      const std::size_t count = levels * wavenumbers;
      for_each("spectra", static_cast<std::int64_t>(count),
               FoldModes<Real>{layout, Modes(grid.nx, grid.ny), model.spectrum(), along_x,
                               wavenumbers, scale, folded.data()});
      Values values = ranks::join(download(folded.data(), count));
      if (on_faces) values.resize(values.size() + wavenumbers);
      const std::string axis = along_x ? "x" : "y";
      report.add({fmt::format("{}_spectrum_{}", name, axis),
                  fmt::format("variance of {} per wavenumber in {}", name, axis),
                  (unit * unit * units::length).text(),
                  {on_faces ? "z_face" : "z", "wavenumber_" + axis},
                  std::move(values)});
    }
  }
}

template void add_spectra(Report&, const Model<float>&);
template void add_spectra(Report&, const Model<double>&);

}  // namespace slabflow
