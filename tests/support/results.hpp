#pragma once

#include <gtest/gtest.h>

#include <filesystem>

#include "tests/support/trial.hpp"

namespace slabflow::test {

/// Every stored field, the time and the next step.
Results state_of(Trial& trial);

/// The same with every derived field and statistic.
Results everything_of(Trial& trial);

/// Whether two results differ by no more than the round-off of a few steps.
testing::AssertionResult agree(const Results& found, const Results& wanted, Precision precision);

/// Whether they hold the same bits.
testing::AssertionResult identical(const Results& found, const Results& wanted);

void save(const Results& results, const std::filesystem::path& file);
Results load(const std::filesystem::path& file);

}  // namespace slabflow::test
