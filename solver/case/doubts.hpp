#pragma once

#include <string>
#include <vector>

#include "solver/case/case.hpp"

// Numbers that lie within their key's range, but that physics speaks against: mostly wrong units.
namespace slabflow {

struct Doubt {
  std::string key;
  std::string problem;
  bool impossible = false;  ///< or else only extreme
};

std::vector<Doubt> doubts_about(const Case& setup);

/// The part of `doubts_about` that weighs what wall fluxes and tendencies deliver.
std::vector<Doubt> doubts_about_sources(const Case& setup);

/// Whether the case is surely in metres and seconds, and too large for a laboratory. Only then does
/// the weather say what size a number can have.
bool is_outdoors(const Case& setup);

class Section;

/// Throws InputError for the first thing that is impossible.
void refuse_the_impossible(const Section& root, const Case& setup);

}  // namespace slabflow
