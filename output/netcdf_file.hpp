#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "output/files.hpp"
#include "output/host_data.hpp"
#include "output/lattice.hpp"

namespace slabflow::output {

/// The one home of the NetCDF library. Every failure throws, with the file's name.
class NetcdfFile {
 public:
  enum class Mode : std::uint8_t { read, append, create_classic, create_netcdf4 };
  using Names = std::vector<std::string>;

  /// In place of a variable's name: the file itself.
  static constexpr const char* global = "";

  /// Throws if the library would open another path than this one.
  static void check_path(const Path& path);

  NetcdfFile(Path path, Mode mode);
  ~NetcdfFile();
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;

  /// In place of a length.
  static constexpr std::size_t unlimited = 0;

  void add_dimension(const std::string& name, std::size_t length);
  void add_variable(const std::string& name, Number number, const Names& dimensions,
                    const std::string& units, const std::string& long_name = {});

  /// A dimension and the coordinate variable of the same name.
  void add_axis(const Variable& axis);

  /// The coordinate `time`, and the attributes that say what the file is.
  void add_time_and_title(const std::string& title, std::size_t times);

  void set_text(const std::string& variable, const char* attribute, const std::string& text);
  void set_real(const std::string& variable, const char* attribute, double value);
  void set_integers(const char* attribute, std::span<const std::int64_t> values);

  /// Needed once before the first `write`. A NetCDF-4 file takes more variables later.
  void end_definitions();

  /// Entries `outer` of the slowest dimension, whole in the others, in the variable's own type.
  void write(const std::string& variable, Range outer, const void* values);
  void read(const std::string& variable, Range outer, void* values) const;
  void write_all(const std::string& variable, const void* values);
  void read_all(const std::string& variable, void* values) const;

  [[nodiscard]] bool has(const std::string& variable) const;
  [[nodiscard]] bool has_attribute(const char* attribute) const;
  [[nodiscard]] Number number(const std::string& variable) const;
  [[nodiscard]] Names dimensions(const std::string& variable) const;
  [[nodiscard]] std::size_t length(const std::string& dimension) const;
  [[nodiscard]] std::size_t values_per_entry(const std::string& variable) const;
  [[nodiscard]] std::string text(const std::string& variable, const char* attribute) const;
  [[nodiscard]] double real(const std::string& variable, const char* attribute) const;
  [[nodiscard]] std::vector<std::int64_t> integers(const char* attribute) const;

  /// Hands all that was written to the operating system.
  void flush();
  void close();

 private:
  struct Slab {
    std::vector<std::size_t> start;
    std::vector<std::size_t> count;
  };

  void check(int status, const std::string& subject = {}) const;
  [[nodiscard]] int id_of(const std::string& variable) const;
  [[nodiscard]] int dimension_id(const std::string& dimension) const;
  [[nodiscard]] std::size_t attribute_length(int variable, const char* attribute) const;
  [[nodiscard]] Slab slab(const std::string& variable, Range outer) const;

  Path path_;
  Mode mode_;
  int id_ = -1;
  std::vector<Variable> unwritten_axes_;
};

}  // namespace slabflow::output
