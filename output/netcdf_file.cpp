#include "output/netcdf_file.hpp"

#include <fmt/format.h>
#include <netcdf.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

namespace slabflow::output {
namespace {

constexpr std::array<nc_type, 3> netcdf_types{NC_FLOAT, NC_DOUBLE, NC_INT64};  // as `Number`

}  // namespace

void NetcdfFile::check_path(const Path& path) {
  if (!path.native().contains('\\')) return;
  fail("use", path, "NetCDF would take its backslash for a slash");
}

NetcdfFile::NetcdfFile(Path path, Mode mode) : path_(std::move(path)), mode_(mode) {
  check_path(path_);
  errno = 0;
  if (mode == Mode::read || mode == Mode::append) {
    check(nc_open(path_.c_str(), mode == Mode::read ? NC_NOWRITE : NC_WRITE, &id_));
  } else {
    check(nc_create(path_.c_str(), mode == Mode::create_classic ? NC_64BIT_OFFSET : NC_NETCDF4,
                    &id_));
  }
  if (mode != Mode::read) check(nc_set_fill(id_, NC_NOFILL, nullptr));
}

NetcdfFile::~NetcdfFile() {
  if (id_ >= 0) nc_close(id_);
}

void NetcdfFile::check(int status, const std::string& subject) const {
  if (status == NC_NOERR) return;
  const auto* action = mode_ == Mode::read ? "read" : "write";
  // The library calls a full disk "HDF error" or "Permission denied".
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail(action, path_);
  const std::string cause = nc_strerror(status);
  fail(action, path_, subject.empty() ? cause : fmt::format("{} ({})", cause, subject));
}

int NetcdfFile::id_of(const std::string& variable) const {
  int id = NC_GLOBAL;
  if (!variable.empty()) check(nc_inq_varid(id_, variable.c_str(), &id), variable);
  return id;
}

int NetcdfFile::dimension_id(const std::string& dimension) const {
  int id = 0;
  check(nc_inq_dimid(id_, dimension.c_str(), &id), dimension);
  return id;
}

void NetcdfFile::add_dimension(const std::string& name, std::size_t length) {
  int id = 0;
  check(nc_def_dim(id_, name.c_str(), length, &id), name);
}

void NetcdfFile::add_variable(const std::string& name, Number number, const Names& dimensions,
                              const std::string& units, const std::string& long_name) {
  std::vector<int> ids;
  for (const auto& dimension : dimensions) ids.push_back(dimension_id(dimension));
  int id = 0;
  check(nc_def_var(id_, name.c_str(), netcdf_types.at(static_cast<std::size_t>(number)),
                   static_cast<int>(ids.size()), ids.data(), &id),
        name);
  set_text(name, "units", units);
  if (!long_name.empty()) set_text(name, "long_name", long_name);
}

void NetcdfFile::add_axis(const Variable& axis) {
  add_dimension(axis.name, axis.values.size());
  add_variable(axis.name, Number::float64, {axis.name}, axis.units, axis.long_name);
  if (axis.name.starts_with('z')) set_text(axis.name, "positive", "up");
  unwritten_axes_.push_back(axis);
}

void NetcdfFile::add_time_and_title(const std::string& title, std::size_t times) {
  set_text(global, "Conventions", "CF-1.8");
  set_text(global, "title", title);
  set_text(global, "source", "slabflow " SLABFLOW_VERSION);
  add_dimension("time", times);
  add_variable("time", Number::float64, {"time"}, "s", "simulated time");
}

void NetcdfFile::set_text(const std::string& variable, const char* attribute,
                          const std::string& text) {
  check(nc_put_att_text(id_, id_of(variable), attribute, text.size(), text.data()), attribute);
}

void NetcdfFile::set_real(const std::string& variable, const char* attribute, double value) {
  check(nc_put_att_double(id_, id_of(variable), attribute, NC_DOUBLE, 1, &value), attribute);
}

void NetcdfFile::set_integers(const char* attribute, std::span<const std::int64_t> values) {
  check(nc_put_att(id_, NC_GLOBAL, attribute, NC_INT64, values.size(), values.data()), attribute);
}

void NetcdfFile::end_definitions() {
  check(nc_enddef(id_));
  for (const auto& axis : std::exchange(unwritten_axes_, {})) {
    write_all(axis.name, axis.values.data());
  }
}

NetcdfFile::Slab NetcdfFile::slab(const std::string& variable, Range outer) const {
  Slab slab;
  for (const auto& dimension : dimensions(variable)) {
    const bool slowest = slab.start.empty();
    slab.start.push_back(slowest ? outer.begin : 0);
    slab.count.push_back(slowest ? outer.count() : length(dimension));
  }
  return slab;
}

void NetcdfFile::write(const std::string& variable, Range outer, const void* values) {
  const auto [start, count] = slab(variable, outer);
  check(nc_put_vara(id_, id_of(variable), start.data(), count.data(), values), variable);
}

void NetcdfFile::read(const std::string& variable, Range outer, void* values) const {
  const auto [start, count] = slab(variable, outer);
  check(nc_get_vara(id_, id_of(variable), start.data(), count.data(), values), variable);
}

void NetcdfFile::write_all(const std::string& variable, const void* values) {
  check(nc_put_var(id_, id_of(variable), values), variable);
}

void NetcdfFile::read_all(const std::string& variable, void* values) const {
  check(nc_get_var(id_, id_of(variable), values), variable);
}

bool NetcdfFile::has(const std::string& variable) const {
  int id = 0;
  return nc_inq_varid(id_, variable.c_str(), &id) == NC_NOERR;
}

bool NetcdfFile::has_attribute(const char* attribute) const {
  int id = 0;
  return nc_inq_attid(id_, NC_GLOBAL, attribute, &id) == NC_NOERR;
}

Number NetcdfFile::number(const std::string& variable) const {
  nc_type type = NC_NAT;
  check(nc_inq_vartype(id_, id_of(variable), &type), variable);
  const auto* found = std::ranges::find(netcdf_types, type);
  if (found == netcdf_types.end()) check(NC_EBADTYPE, variable);
  return static_cast<Number>(found - netcdf_types.begin());
}

NetcdfFile::Names NetcdfFile::dimensions(const std::string& variable) const {
  const int id = id_of(variable);
  int count = 0;
  check(nc_inq_varndims(id_, id, &count), variable);
  std::vector<int> ids(count);
  check(nc_inq_vardimid(id_, id, ids.data()), variable);
  Names names;
  for (const int dimension : ids) {
    std::array<char, NC_MAX_NAME + 1> name{};
    check(nc_inq_dimname(id_, dimension, name.data()), variable);
    names.emplace_back(name.data());
  }
  return names;
}

std::size_t NetcdfFile::length(const std::string& dimension) const {
  std::size_t entries = 0;
  check(nc_inq_dimlen(id_, dimension_id(dimension), &entries), dimension);
  return entries;
}

std::size_t NetcdfFile::values_per_entry(const std::string& variable) const {
  std::size_t values = 1;
  for (const auto count : slab(variable, {0, 1}).count) values *= count;
  return values;
}

std::size_t NetcdfFile::attribute_length(int variable, const char* attribute) const {
  std::size_t entries = 0;
  check(nc_inq_attlen(id_, variable, attribute, &entries), attribute);
  return entries;
}

std::string NetcdfFile::text(const std::string& variable, const char* attribute) const {
  std::string value(attribute_length(id_of(variable), attribute), '\0');
  check(nc_get_att_text(id_, id_of(variable), attribute, value.data()), attribute);
  return value;
}

double NetcdfFile::real(const std::string& variable, const char* attribute) const {
  if (attribute_length(id_of(variable), attribute) != 1) check(NC_EINVAL, attribute);
  double value = 0;
  check(nc_get_att_double(id_, id_of(variable), attribute, &value), attribute);
  return value;
}

std::vector<std::int64_t> NetcdfFile::integers(const char* attribute) const {
  std::vector<long long> values(attribute_length(NC_GLOBAL, attribute));
  check(nc_get_att_longlong(id_, NC_GLOBAL, attribute, values.data()), attribute);
  return {values.begin(), values.end()};
}

void NetcdfFile::flush() {
  check(nc_sync(id_));
}

void NetcdfFile::close() {
  check(nc_close(std::exchange(id_, -1)));
}

}  // namespace slabflow::output
