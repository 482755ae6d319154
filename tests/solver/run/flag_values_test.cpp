#include "solver/run/flag_values.hpp"

#include <gtest/gtest.h>

#include "mesh/errors.hpp"

namespace slabflow {
namespace {

TEST(FlagValues, NamesAreThoseOfTheirChoices) {
  EXPECT_EQ(parse_strategy("recompute"), Strategy::recompute);
  EXPECT_EQ(parse_strategy("shared"), Strategy::shared);
  EXPECT_EQ(parse_strategy(" cooperative\t"), Strategy::cooperative);
  EXPECT_EQ(flag_text(Strategy::precompute), "precompute");
  EXPECT_EQ(parse_launch("stream"), Launch::stream);
  EXPECT_EQ(flag_text(Launch::graph), "graph");
  EXPECT_EQ(parse_remainder("split"), Remainder::split);
  EXPECT_EQ(parse_precision("single"), Precision::float32);
  EXPECT_THROW(parse_strategy(""), InputError);
}

TEST(FlagValues, Extents) {
  EXPECT_EQ(flag_text(parse_block("256")), "256x1");
  EXPECT_EQ(parse_block("32X8"), (Block{32, 8}));
  EXPECT_EQ(parse_grid("13 x 17 x 019"), (Cells{13, 17, 19}));
  for (const auto* text : {"", "x", "8x8", "8x8x", "8x8x8x8", "8x0x8", "8x-8x8", "8x8x8.5", "0x8x8",
                           "8x8x4294967304", "8 8x8x8"}) {
    EXPECT_THROW(parse_grid(text), InputError) << text;
  }
}

TEST(FlagValues, Numbers) {
  EXPECT_EQ(parse_count("--n", "010"), 10);
  EXPECT_EQ(parse_seconds("--s", "1.5e3"), 1500);
  for (const auto* text : {"", "0", "-1", "nan", "inf", "1e999", "5s", "1,5"}) {
    EXPECT_THROW(parse_count("--n", text), InputError) << text;
    EXPECT_THROW(parse_seconds("--s", text), InputError) << text;
  }
}

}  // namespace
}  // namespace slabflow
