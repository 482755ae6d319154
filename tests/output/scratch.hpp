#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "output/host_data.hpp"

namespace slabflow::output {

/// A test with an empty folder of its own.
class InScratchFolder : public testing::Test {
 protected:
  void SetUp() override {
    auto name = testing::TempDir() + "slabflow-XXXXXX";
    ASSERT_NE(::mkdtemp(name.data()), nullptr);
    folder = name;
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::filesystem::path folder;
};

/// While it lives, no file can grow past `bytes`.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { ::setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

template <class T>
Array array_of(std::string name, std::vector<T> values, int components = 1) {
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  const auto real = sizeof(T) == 4 ? Number::float32 : Number::float64;
  return {std::move(name), "m",           std::is_integral_v<T> ? Number::int64 : real,
          components,      owner->size(), {owner, owner->data()}};
}

template <class T>
std::vector<T> values_of(const Array& array) {
  return {array.as<T>().begin(), array.as<T>().end()};
}

inline std::string bytes_of(const std::filesystem::path& path) {
  std::ifstream stream(path);
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace slabflow::output
