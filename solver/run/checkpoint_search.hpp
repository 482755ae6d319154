#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "output/checkpoint.hpp"
#include "output/run_folder.hpp"
#include "output/writer.hpp"
#include "solver/step/simulation.hpp"

/// Finding a sound checkpoint, and loading its fields. Every function is collective.
namespace slabflow {

/// Throws output::DamagedCheckpoint on all ranks, which share the work of checking the pieces.
output::CheckpointReader open_verified(const std::filesystem::path& path, output::Writer& writer);

/// The newest sound checkpoint of a run, or nothing if it has none at all. Names the damaged ones.
std::optional<output::CheckpointReader> open_newest(const output::RunFolder& folder,
                                                    output::Writer& writer);

void load_fields(const output::CheckpointReader& checkpoint, std::span<const std::string> names,
                 output::Writer& writer, Simulation& simulation);

}  // namespace slabflow
