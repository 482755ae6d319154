#include "output/collection.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <functional>
#include <optional>

#include "tests/output/scratch.hpp"

namespace slabflow::output {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Step n is at time n / 3.
class Pvd : public InScratchFolder {
 protected:
  void TearDown() override {
    list.reset();
    InScratchFolder::TearDown();
  }

  [[nodiscard]] Series series() const { return {folder, name}; }
  [[nodiscard]] Path path() const { return series().collection(); }

  void open(int step) {
    list.emplace(series(), step, step / 3.0, [this](const auto& note) { notes.push_back(note); });
  }

  /// Odd steps are written in pieces.
  void write(int first, int last) {
    const Lattice cell{{{{0, 1}, {0, 1}, {0, 1}}}, {{{0, 1}, {0, 1}, {0, 1}}}, std::nullopt};
    const std::vector arrays{array_of<float>("b", {1})};
    for (int step = first; step <= last; ++step) {
      const bool joined = step % 2 == 1;
      const std::vector<Piece> pieces{{series().file(step, ".vtr", 0), {0, 1}}};
      const auto file = series().file(step, joined ? ".pvtr" : ".vtr");
      write_vtr(joined ? pieces[0].path : file, cell, step / 3.0, arrays);
      if (joined) write_pvtr(file, cell, arrays, pieces);
      list->add(step / 3.0, file);
    }
  }

  /// The bytes of the list after a whole run, of which nothing is left.
  std::string undisturbed(int last) {
    open(0);
    write(0, last);
    list.reset();
    auto bytes = bytes_of(path());
    start_afresh();
    return bytes;
  }

  void start_afresh() {
    list.reset();
    fs::remove(path());
    fs::remove_all(series().folder());
    notes.clear();
  }

  /// What may befall a list, given an older copy of it.
  [[nodiscard]] std::vector<std::function<void(const std::string&)>> mishaps() const {
    return {[this](const auto&) { fs::rename(path(), folder / "elsewhere"); },
            [this](const auto& older) { write_text(path(), older); },
            [this](const auto& older) { std::ofstream(path()) << older; },
            [this](const auto&) { fs::resize_file(path(), 200); },
            [this](const auto&) { fs::resize_file(path(), fs::file_size(path()) - 5); },
            [this](const auto&) { fs::resize_file(path(), 0); }};
  }

  std::string name = "fields";
  std::vector<std::string> notes;
  std::optional<Collection> list;
};

std::size_t bytes_moved_by_this_process() {
  std::ifstream counters("/proc/self/io");
  std::string label;
  std::size_t read = 0;
  std::size_t written = 0;
  counters >> label >> read >> label >> written;
  return read + written;
}

TEST_F(Pvd, ListsEveryFrameAsSoonAsItIsAdded) {
  open(0);
  for (int step = 0; step < 70; ++step) {
    write(step, step);
    const auto frames = read_pvd(path());
    ASSERT_EQ(frames.size(), step + 1);
    EXPECT_EQ(frames.back().time, step / 3.0);
    EXPECT_EQ(time_of(folder / frames.back().file), step / 3.0);
  }
  list.reset();
  EXPECT_THAT(notes, IsEmpty());
}

TEST_F(Pvd, BytesReadAndWrittenGrowInProportionToTheFrames) {
  open(0);
  const auto before = bytes_moved_by_this_process();
  for (int step = 0; step < 10'000; ++step) list->add(step, series().file(step, ".vtr"));
  const auto moved = bytes_moved_by_this_process() - before;
  EXPECT_EQ(read_pvd(path()).size(), 10'000);
  EXPECT_GT(moved, 10'000 * 60);
  EXPECT_LT(moved, 10'000 * 60 * 10);
}

TEST_F(Pvd, AWriteThatStopsAtAnyByteLeavesTheEarlierEntries) {
  open(0);
  write(0, 7);
  const auto earlier = bytes_of(path());
  const auto blank = earlier.rfind("/>\n") + 3;
  for (std::size_t written = 0; written < 60; ++written) {
    open(7);
    ASSERT_EQ(bytes_of(path()), earlier);
    const FileSizeLimit limit(blank + written);
    EXPECT_THROW(list->add(3, series().file(9, ".vtr")), std::runtime_error);
    EXPECT_EQ(read_pvd(path()).size(), 8);
    list.reset();
  }
}

TEST_F(Pvd, GoesOnFromAStepToTheSameBytes) {
  name = "a & 'b' <é>";
  const auto expected = undisturbed(9);
  open(0);
  write(0, 8);
  open(2);
  EXPECT_EQ(read_pvd(path()).size(), 3);
  write(3, 9);
  EXPECT_EQ(bytes_of(path()), expected);
  EXPECT_THAT(notes, IsEmpty());
}

TEST_F(Pvd, AListThatIsDisturbedUnderARunIsWrittenAgain) {
  const auto expected = undisturbed(9);
  for (const auto& mishap : mishaps()) {
    for (const int after : {7, 8, 9}) {
      open(0);
      write(0, after - 1);
      const auto older = bytes_of(path());
      write(after, after);
      mishap(older);
      write(after + 1, 9);
      if (after == 9) list.reset();
      EXPECT_EQ(bytes_of(path()), expected);
      EXPECT_THAT(notes, ElementsAre(HasSubstr("fields.pvd was moved or changed")));
      start_afresh();
    }
  }
}

TEST_F(Pvd, AListThatIsDisturbedBetweenRunsIsRebuiltFromTheFrames) {
  const auto expected = undisturbed(9);
  for (const auto& mishap : mishaps()) {
    open(0);
    write(0, 2);
    const auto older = bytes_of(path());
    write(3, 8);
    list.reset();
    mishap(older);
    open(6);
    write(7, 9);
    EXPECT_EQ(bytes_of(path()), expected);
    EXPECT_THAT(notes, ElementsAre(HasSubstr("fields.pvd lacked")));
    start_afresh();
  }
}

TEST_F(Pvd, AnUnlistedFrameThatDoesNotOpenIsNamed) {
  open(0);
  write(0, 2);
  list.reset();
  fs::remove(path());
  fs::resize_file(series().file(1, ".vtr", 0), 500);
  EXPECT_THAT([&] { open(2); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("fields_00000001_r0.vtr")));
}

}  // namespace
}  // namespace slabflow::output
