#include "tests/support/trial.hpp"

#include <fmt/core.h>

#include <cmath>
#include <sstream>

#include "mesh/ranks.hpp"
#include "solver/case/reader.hpp"

namespace slabflow::test {

Settings cells(int nx, int ny, int nz) {
  return fmt::format("grid.cells = [{}, {}, {}]", nx, ny, nz);
}

Settings fixed_step(double step) {
  return fmt::format("time.step = {}", step);
}

Case case_of(const Settings& settings) {
  std::map<std::string, std::string> by_key{{"time.end", "time.end = 100"}};
  std::istringstream lines(settings.lines);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    by_key[line.substr(0, line.find(" = "))] = line;
  }
  std::string text;
  for (const auto& [key, line] : by_key) text += line + "\n";
  return parse_case(text).setup;
}

Trial::Trial(const Settings& settings, const RunOptions& options)
    : setup_(case_of(settings)), simulation_(make_simulation(setup_, options)) {}

Trial& Trial::take_steps(int count) {
  for (int n = 0; n < count; ++n) {
    const double step = simulation_->step_limit();
    simulation_->advance(step, simulation_->time() + step);
  }
  return *this;
}

Trial& Trial::run_to(double end) {
  while (end - simulation_->time() > simulation_->step_limit() * (1 + 1e-6)) take_steps(1);
  simulation_->advance(end - simulation_->time(), end);
  return *this;
}

Values Trial::field(const std::string& name) {
  const Region own{{0, grid().nx}, {0, grid().ny}, simulation_->levels()};
  return ranks::join(simulation_->field({name, own, Precision::float64, true}).as<double>());
}

Results Trial::statistics() {
  Results results;
  for (output::Variable& found : simulation_->statistics()) {
    results[found.name] = std::move(found.values);
  }
  return results;
}

Values Trial::sample(const std::string& name, const Exact& exact) const {
  const Grid& mesh = grid();
  Values values;
  for (int k = 0; k < mesh.nz; ++k) {
    for (int j = 0; j < mesh.ny; ++j) {
      for (int i = 0; i < mesh.nx; ++i) {
        values.push_back(
            exact({(name == "u" ? i : i + 0.5) * mesh.dx(), (name == "v" ? j : j + 0.5) * mesh.dy(),
                   name == "w" ? mesh.z_faces[k] : mesh.z_centre(k), simulation_->time()}));
      }
    }
  }
  return values;
}

double Trial::error(const std::string& name, const Exact& exact) {
  return largest(field(name) - sample(name, exact));
}

double Trial::column_total(const std::string& name) {
  const Results now = statistics();
  double total = 0;
  for (int k = 0; k < grid().nz; ++k)
    total += now.at("density")[k] * grid().dz(k) * now.at(name)[k];
  return total;
}

double largest(const Values& values) {
  double most = 0;
  for (const double value : values) {
    most = std::isnan(value) ? INFINITY : std::max(most, std::abs(value));
  }
  return most;
}

Values operator-(Values a, const Values& b) {
  for (std::size_t n = 0; n < a.size(); ++n) a[n] -= b.at(n);
  return a;
}

}  // namespace slabflow::test
