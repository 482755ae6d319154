#include <fcntl.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <zlib.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "output/checkpoint.hpp"
#include "output/statistics_file.hpp"
#include "tests/output/scratch.hpp"

namespace slabflow::output {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

class Statistics : public InScratchFolder {
 protected:
  [[nodiscard]] Path path() const { return folder / "statistics.nc"; }
  [[nodiscard]] StatisticsFile open(double time) const {
    return {path(), time, "title", {{"z", "height", "m", {"z"}, {1, 2}}}, [] {}};
  }
  [[nodiscard]] History read() const {
    return read_statistics(path(), std::vector<std::string>{"u", "absent"});
  }
  static Record record(double value) {
    return {{"u", "wind", "m s-1", {"z"}, {value, nan}}, {"cover", "cover", "1", {}, {value}}};
  }
};

TEST_F(Statistics, EachRecordCanBeReadWhileTheFileIsOpen) {
  auto file = open(0);
  for (std::size_t n = 0; n < 3; ++n) {
    file.append(n, record(10.0 * n));
    const auto [times, records] = read();
    ASSERT_EQ(times.size(), n + 1);
    ASSERT_EQ(records[n].size(), 1U);
    EXPECT_EQ(records[n][0].dimensions, std::vector<std::string>{"z"});
    EXPECT_EQ(records[n][0].values[0], 10.0 * n);
    EXPECT_TRUE(std::isnan(records[n][0].values[1]));
  }
}

TEST_F(Statistics, GoingOnDropsLaterRecordsAndThoseThatAPowerCutZeroed) {
  for (auto file = open(0); const double time : {0, 1, 2, 3}) file.append(time, record(time));
  for (auto file = open(1.5); const double time : {1.75, 0.0}) file.append(time, record(7));
  open(1.8).append(4, record(8));
  const auto [times, records] = read();
  EXPECT_EQ(times, (std::vector{0.0, 1.0, 1.75, 4.0}));
  EXPECT_EQ(records[1][0].values[0], 1);
  EXPECT_EQ(records[3][0].values[0], 8);
}

TEST_F(Statistics, ARecordThatDoesNotFitIsNotCounted) {
  {
    auto file = open(0);
    file.append(0, record(0));
    EXPECT_THROW(file.append(1, {{"u", "", "", {"z"}, {1}}}), std::runtime_error);
    const FileSizeLimit limit(std::filesystem::file_size(path()) + 12);
    EXPECT_THROW(file.append(1, record(1)), std::runtime_error);
  }
  EXPECT_EQ(read().times, std::vector{0.0});
}

TEST_F(Statistics, ASurveyCountsOnlyWholeRecordsWhereverTheFileIsCut) {
  std::vector<StatisticsMark> marks{{}};
  for (auto file = open(0); const double time : {0, 1, 2}) {
    file.append(time, record(time));
    marks.push_back(file.mark());
  }
  constexpr std::size_t record_bytes = 4 * sizeof(double);
  const auto size = std::filesystem::file_size(path());
  for (std::size_t lost = 0; lost <= size; ++lost) {
    std::filesystem::resize_file(path(), size - lost);
    if (lost > 3 * record_bytes) {
      EXPECT_THROW(survey_statistics(path(), 9), std::runtime_error) << lost;
      continue;
    }
    const auto survey = survey_statistics(path(), 9);
    EXPECT_EQ(survey.until_then, marks.at((3 * record_bytes - lost) / record_bytes)) << lost;
    EXPECT_EQ(survey.cut_short, lost > 0);
  }
}

class Checkpoint : public InScratchFolder {
 protected:
  static constexpr int level_cells = 6;

  [[nodiscard]] Path path() const { return folder / "checkpoint.nc"; }

  static std::vector<float> cell_numbers(Range levels) {
    std::vector<float> values(static_cast<std::size_t>(levels.count()) * level_cells);
    std::iota(values.begin(), values.end(), levels.begin * level_cells);
    return values;
  }

  CheckpointHeader write(const std::vector<std::int64_t>& bounds, double time = 0.1) {
    CheckpointHeader header{"title = 'é'", 1LL << 40, time, HUGE_VAL, 0.05, bounds};
    const Lattice lattice{{{{0, 1, 2, 3}, {0, 1, 2}, std::vector<double>(bounds.back() + 1)}},
                          {{{0, 3}, {0, 2}, {}}},
                          std::nullopt};
    for (int piece = 0; piece < header.pieces(); ++piece) {
      CheckpointWriter writer(path(), piece, header, lattice);
      const Range levels{static_cast<int>(bounds[piece]), static_cast<int>(bounds[piece + 1])};
      writer.add_field(array_of("theta", cell_numbers(levels)), 300);
      writer.add_list(array_of("id", std::vector<std::int64_t>(piece, 1LL << 60)));
      writer.finish();
      writer.publish();
    }
    return header;
  }
};

TEST_F(Checkpoint, AnyLevelsCanBeReadFromAnyPieces) {
  EXPECT_TRUE(rc::check([&] {
    std::vector<std::int64_t> bounds{0};
    for (int n = *rc::gen::inRange(1, 5); n > 0; --n) {
      bounds.push_back(bounds.back() + *rc::gen::inRange(1, 4));
    }
    const auto header = write(bounds);
    const int levels = static_cast<int>(bounds.back());
    const int begin = *rc::gen::inRange(0, levels);
    const Range range{begin, *rc::gen::inRange(begin, levels) + 1};
    const CheckpointReader reader(path());
    RC_ASSERT(reader.header() == header);
    RC_ASSERT(values_of<float>(reader.field("theta", range)) == cell_numbers(range));
  }));
}

TEST_F(Checkpoint, KeepsOffsetsAndListsOfAnyLength) {
  write({0, 1, 2, 3});
  const CheckpointReader reader(path());
  EXPECT_EQ(reader.offset("theta"), 300);
  EXPECT_FALSE(reader.has("qt"));
  for (int piece = 0; piece < 3; ++piece) {
    EXPECT_EQ(values_of<std::int64_t>(reader.list("id", piece)),
              std::vector<std::int64_t>(piece, 1LL << 60));
  }
}

TEST_F(Checkpoint, AnyChangedBitOrLostEndIsFound) {
  write({0, 2});
  CheckpointReader::verify(path(), 0);
  const auto sound = bytes_of(path());
  for (std::size_t at = 0; at < sound.size(); at += at + 80 < sound.size() ? 53 : 1) {
    auto flipped = sound;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
    for (const auto& damaged : {flipped, sound.substr(0, at)}) {
      std::filesystem::remove(path());
      write_text(path(), damaged);
      EXPECT_THROW(CheckpointReader::verify(path(), 0), DamagedCheckpoint) << at;
    }
  }
}

TEST_F(Checkpoint, TheChecksumOfALargeFileIsThatOfZlib) {
  std::string bytes(25'000'003, '\0');
  for (std::size_t n = 0; n < bytes.size(); ++n) bytes[n] = static_cast<char>(n * n % 251);
  write_text(path(), bytes);
  EXPECT_EQ(Descriptor(path(), O_RDONLY).checksum(7, bytes.size()),
            crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[7]), bytes.size() - 7));
}

TEST_F(Checkpoint, AMissingOrForeignPieceIsDamage) {
  const auto piece = folder / "checkpoint_r1.nc";
  write({0, 1, 2}, 0.2);
  const auto foreign = bytes_of(piece);
  write({0, 1, 2});
  const CheckpointReader reader(path());
  reader.verify_piece(1);
  write_text(piece, foreign);
  EXPECT_THROW(reader.verify_piece(1), DamagedCheckpoint);
  std::filesystem::remove(piece);
  EXPECT_THROW(reader.verify_piece(1), DamagedCheckpoint);
}

TEST_F(Checkpoint, AnotherFormatIsRefusedByItsNumber) {
  write({0, 1});
  NetcdfFile(path(), NetcdfFile::Mode::append)
      .set_integers("checkpoint_version", std::vector<std::int64_t>{77});
  try {
    const CheckpointReader reader(path());
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_NE(std::string(error.what()).find("format 77"), std::string::npos);
  }
}

}  // namespace
}  // namespace slabflow::output
