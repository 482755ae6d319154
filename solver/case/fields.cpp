#include "solver/case/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solver/case/formula.hpp"

namespace slabflow {
namespace {

constexpr std::size_t max_name_length = 32;

Names operator+(Names a, const Names& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Names words(std::string_view text) {
  const std::vector<std::string_view> pieces = split(text, " ");
  return {pieces.begin(), pieces.end()};
}

Names statistics_of_field(const std::string& field) {
  Names names{field};
  for (const std::string& suffix : words("variance third_moment flux flux_resolved flux_subgrid "
                                         "forcing cloud core spectrum_x spectrum_y")) {
    names.push_back(fmt::format("{}_{}", field, suffix));
  }
  return names;
}

Names derived_fields() {
  return words("velocity pressure vorticity q_criterion");
}

Names general_statistics() {
  return words(
      "density density_face reference_pressure eddy_viscosity tke kinetic_energy dissipation "
      "max_divergence "
      "friction_velocity boundary_layer_depth bulk_velocity");
}

Names cloud_statistics() {
  return words("ql ql_cloud ql_core cloud_fraction core_fraction cloud_cover liquid_water_path");
}

/// Whatever else stands beside a tracer's name in a case file or an output file.
Names reserved_names() {
  return derived_fields() + general_statistics() + cloud_statistics() + words("b theta qt") +
         words("x y z t time x_face y_face z_face wavenumber_x wavenumber_y id u_tau") +
         words("sounding momentum roughness stable_momentum stable_heat");
}

}  // namespace

Range range_of_field(std::string_view name) {
  if (name == "u" || name == "v" || name == "w") return any_speed;
  if (name == "theta") return any_theta;
  return name == "qt" ? any_humidity : any_number;
}

Names field_names(const Case& setup) {
  Names names;
  for (const Case::Field& field : setup.fields) names.push_back(field.name);
  return names;
}

Names scalar_names(const Case& setup) {
  const Names names = field_names(setup);
  return {names.begin() + Case::velocities, names.end()};
}

Names forced_names(const Case& setup) {
  return Names{"u", "v"} + scalar_names(setup);
}

Names output_variables(const Case& setup) {
  Names names = field_names(setup) + derived_fields();
  if (setup.physics.closure != Closure::none) names.emplace_back("eddy_viscosity");
  if (setup.physics.thermodynamics == Thermodynamics::moist) names.emplace_back("ql");
  return names;
}

Names statistic_names(const Case& setup) {
  Names names = general_statistics();
  if (setup.physics.thermodynamics == Thermodynamics::moist) names = names + cloud_statistics();
  for (const Case::Field& field : setup.fields) {
    names = std::move(names) + statistics_of_field(field.name);
  }
  return names;
}

bool is_in_statistics_family(std::string_view name) {
  return name.starts_with("tke_") || name.starts_with("particle_");
}

std::string tracer_name_fault(const std::string& name, const Case& setup) {
  if (name.empty() || name.size() > max_name_length || !is_letter(name.front()) ||
      !std::ranges::all_of(name, is_name_character)) {
    return fmt::format("a name is a letter, then letters, digits or _, at most {} in all",
                       max_name_length);
  }
  if (contains(field_names(setup), name)) return "there is a field of that name already";
  if (Formula::reserves(name)) return "formulas use that name";
  const Names taken = reserved_names() + statistic_names(setup) + statistics_of_field("ql");
  for (const std::string& statistic : statistics_of_field(name)) {
    if (contains(taken, statistic) || is_in_statistics_family(statistic)) {
      return fmt::format("the name `{}` is taken by a key, a field or a statistic", statistic);
    }
  }
  return {};
}

}  // namespace slabflow
