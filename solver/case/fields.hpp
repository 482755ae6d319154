#pragma once

#include <string>
#include <string_view>

#include "kernels/physics/constants.hpp"
#include "solver/case/case.hpp"
#include "solver/case/section.hpp"

// The names that a case can refer to, and the values that its fields can take.
namespace slabflow {

// Wide enough for any atmosphere, yet they catch degrees Celsius, g/kg and hPa.
constexpr Range any_theta{100, 5000, ". It is in K: add 273.15 to degrees Celsius"};
constexpr Range any_humidity{0, 0.2, ". It is in kg/kg: divide g/kg by 1000"};
constexpr Range any_pressure{5e3, 1e6, ". It is in Pa: multiply hPa by 100"};

/// In m/s2, for estimates.
constexpr double buoyancy_per_kelvin = constants::gravity / 300;

Range range_of_field(std::string_view name);

Names field_names(const Case& setup);
Names scalar_names(const Case& setup);
/// The fields that take a forcing: all but w.
Names forced_names(const Case& setup);
Names output_variables(const Case& setup);

/// The statistics of a case, but for those that `is_in_statistics_family`.
Names statistic_names(const Case& setup);
bool is_in_statistics_family(std::string_view name);

/// Why `name` cannot join the fields of `setup` as a tracer. Empty if it can.
std::string tracer_name_fault(const std::string& name, const Case& setup);

}  // namespace slabflow
