#pragma once

#include <filesystem>
#include <string>

#include "output/checkpoint.hpp"
#include "output/writer.hpp"
#include "solver/case/reader.hpp"
#include "solver/step/simulation.hpp"

namespace slabflow {

/// `--from`: a new run on the flow of another's checkpoint. Every function that takes a writer or
/// a case is collective, and refuses with InputError.
class Branch {
 public:
  /// `from` is a checkpoint, or a run's folder.
  Branch(const std::filesystem::path& from, output::Writer& writer);

  [[nodiscard]] const std::filesystem::path& origin() const { return origin_; }
  [[nodiscard]] const output::CheckpointReader& checkpoint() const { return checkpoint_; }
  [[nodiscard]] double time() const { return checkpoint_.header().time; }

  /// Refuses another grid, and a case whose clock would be a guess.
  void check(const LoadedCase& loaded) const;

  /// Says which time it takes, and which of the case's keys that replaces.
  void announce(const Case& setup, output::Writer& writer) const;

  void load(const Case& setup, output::Writer& writer, Simulation& simulation) const;

 private:
  [[nodiscard]] std::vector<std::string> shared_fields(const Case& setup,
                                                       output::Writer& writer) const;

  std::filesystem::path origin_;
  output::CheckpointReader checkpoint_;
};

}  // namespace slabflow
