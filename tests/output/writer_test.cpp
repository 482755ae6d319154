#include "output/writer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace slabflow::output {
namespace {

TEST(Writer, RunsEveryJobInOrderBeforeItEnds) {
  std::vector<int> done;
  {
    Writer writer({100, 3});
    for (int n = 0; n < 500; ++n) writer.submit([&, n] { done.push_back(n); }, n % 70);
  }
  std::vector<int> expected(500);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(done, expected);
}

/// The most arrays alive at once, when each job takes far longer than queueing it.
long most_held(Writer::Limits limits, std::size_t bytes) {
  const auto memory = std::make_shared<int>();
  long most = 0;
  Writer writer(limits);
  for (int n = 0; n < 40; ++n) {
    writer.make_room();
    writer.submit([memory] { std::this_thread::sleep_for(std::chrono::microseconds(200)); }, bytes);
    most = std::max(most, memory.use_count() - 1);
  }
  return most;
}

TEST(Writer, HoldsNoMoreThanItsLimitsAndOneJob) {
  EXPECT_LE(most_held({100, 1000}, 30), 4);
  EXPECT_LE(most_held({100, 1000}, 5000), 1);
  EXPECT_LE(most_held({100, 5}, 0), 5);
}

TEST(Writer, KeepsTheFirstFailureAndDropsLaterJobs) {
  Writer writer({10, 2});
  bool ran = false;
  writer.submit([] { throw std::runtime_error("first"); });
  for (int n = 0; n < 10; ++n) writer.submit([&] { ran = true; }, 100);
  writer.drain();
  EXPECT_EQ(writer.failure(), "first");
  EXPECT_FALSE(ran);
}

TEST(Writer, CallHandsBackTheResultOrTheException) {
  Writer writer;
  EXPECT_NE(writer.call([] { return std::this_thread::get_id(); }), std::this_thread::get_id());
  EXPECT_THROW(writer.call([] { throw std::out_of_range(""); }), std::out_of_range);
  EXPECT_FALSE(writer.failed());
}

}  // namespace
}  // namespace slabflow::output
