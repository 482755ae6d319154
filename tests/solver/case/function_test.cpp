#include "solver/case/function.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "mesh/errors.hpp"
#include "solver/case/document.hpp"
#include "tests/solver/case/samples.hpp"

namespace slabflow {
namespace {

double value_of(const std::string& text) {
  return Function::formula(text)({.x = 1, .y = 2, .z = 3, .t = 4});
}

TEST(Formula, FollowsTheRulesOfArithmetic) {
  EXPECT_EQ(value_of("pi"), std::numbers::pi);
  EXPECT_EQ(value_of("1000 * x + 100 * y + 10 * z + t"), 1234);
  EXPECT_EQ(value_of("-z^2"), -9);
  EXPECT_EQ(value_of("2^3^2"), 512);
  EXPECT_EQ(value_of("1 / 2 / 4"), 0.125);
  EXPECT_EQ(value_of("2 * -z\n + 1"), -5);
  EXPECT_EQ(value_of("z >= 3 && x != 2 ? min(y, t) : max(y, t)"), 2);
  EXPECT_EQ(value_of("log(z)"), std::log(3.0));
  EXPECT_EQ(value_of("atan2(x, y)"), std::atan2(1.0, 2.0));
}

TEST(Formula, RefusesAChainOfComparisons) {
  for (const char* chain : {"1 < z < 5", "5 >= z > 1 ? 1 : 0", "x == y != (z)", "2 * (1<z<=5)"}) {
    EXPECT_THAT([&] { value_of(chain); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("a < z && z < b")));
  }
  EXPECT_EQ(value_of("(1 < z) * (z <= 5)"), 1);
  EXPECT_EQ(value_of("(1 < z) == (z < 2)"), 0);
  EXPECT_EQ(value_of("z < 1 ? 7 : z < 5 ? max(z > 1, z > 9) : 9"), 1);
}

std::string random_formula(int depth) {
  using rc::gen::element;
  if (depth == 0) return *element<std::string>("t", "t", "z", "2", "3", "0.5", "pi");
  const std::string a = random_formula(depth - 1);
  const std::string b = random_formula(*rc::gen::inRange(0, depth));
  switch (*rc::gen::inRange(0, 4)) {
    case 0:
      return *element("-", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh",
                      "exp", "log", "log10", "sqrt", "abs", "erf", "floor") +
             ("(" + a + ")");
    case 1:
      return *element("min", "max", "atan2") + ("(" + a + ", " + b + ")");
    case 2:
      return "(" + a + ") > 1 ? (" + b + ") : t";
    default:
      return "(" + a + ")" +
             *element("+", "-", "*", "/", "^", "<", ">", "<=", ">=", "==", "!=", "&&", "||") + "(" +
             b + ")";
  }
}

TEST(Formula, StaysWithinItsBounds) {
  EXPECT_TRUE(rc::check([] {
    for (int n = 0; n < 10; ++n) {
      const std::string text = random_formula(2);
      const Function function = Function::formula(text);
      const double first = *rc::gen::resize(100, rc::gen::inRange(-500, 500)) / 100.0 + 1e-3;
      const double length = *rc::gen::element(1e-3, 0.3, 4.0);
      const Interval bounds = function.bounds(1.5, {first, first + length});
      for (int point = 0; point <= 16; ++point) {
        const double value = function.unchecked({.z = 1.5, .t = first + length * point / 16});
        const double slack = 1e-12 * std::abs(value);
        if (value < bounds.low - slack || value > bounds.high + slack) RC_FAIL(text);
      }
    }
  }));
}

TEST(Function, HasTightBoundsWhereTimeAppearsOnce) {
  const auto expect = [](const Function& function, Interval span, double low, double high) {
    EXPECT_NEAR(function.bounds(2, span).low, low, 1e-15);
    EXPECT_NEAR(function.bounds(2, span).high, high, 1e-15);
  };
  expect(Function::formula("z * sin(t)"), {0, 3}, 0, 2);
  expect(Function::formula("exp(-(t - 5)^2)"), {4, 7}, std::exp(-4), 1);
  expect(Function::formula("t > 3 && t < 4 ? 7 : 0"), {0, 100}, 0, 7);
  expect(Function::formula("t > 3 && t < 4 ? 7 : 0"), {4, 100}, 0, 0);
  expect(Function::table({}, {0, 1, 2}, {0, 5, 1}), {0.5, 9}, 1, 5);
}

TEST(Function, KnowsWhatItVariesWith) {
  EXPECT_TRUE(Function::formula("y").varies_horizontally());
  EXPECT_FALSE(Function::formula("exp(z) * t").varies_horizontally());
  EXPECT_TRUE(Function::formula("t").varies_in_time());
  EXPECT_FALSE(Function::formula("tanh(z)").varies_in_time());
  EXPECT_TRUE(Function::table({}, {0, 1}, {0, 1}).varies_in_time());
  EXPECT_FALSE(Function::table({0, 1}, {}, {0, 1}).varies_in_time() ||
               Function(1).varies_in_time());
}

TEST(Function, SamplesALatticeWithXFastest) {
  const std::vector<double> x{1, 2, 3};
  const std::vector<double> y{10, 20};
  const std::vector<double> z{100, 200};
  std::vector<double> values(12);
  Function::formula("x + y + z").sample(x, y, z, values);
  EXPECT_EQ(values,
            (std::vector<double>{111, 112, 113, 121, 122, 123, 211, 212, 213, 221, 222, 223}));
  Function::table({0, 400}, {}, {0, 4}).sample(x, y, z, values);
  EXPECT_EQ(values, (std::vector<double>{1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2}));
  EXPECT_EQ(refusal([&] { Function::formula("1 / (x + y - 22)", "here").sample(x, y, z, values); }),
            "here: `1 / (x + y - 22)` is not finite at x = 2, y = 20, z = 100, t = 0");
}

TEST(Table, IsLinearInHeightAndTime) {
  const Function table = Function::table({0, 10, 30}, {100, 200}, {0, 1, 5, 10, 21, 45});
  EXPECT_EQ(table({.z = 20, .t = 100}), 3);
  EXPECT_EQ(table({.z = 20, .t = 150}), 18);
  EXPECT_EQ(table({.z = 99, .t = 0}), 5);
  EXPECT_EQ(table({.z = -1, .t = 999}), 10);
}

TEST(Table, IsExactOnNodesBoundedBetweenThemAndConstantBeyond) {
  EXPECT_TRUE(rc::check([] {
    const int count = *rc::gen::inRange(1, 12);
    std::vector<double> z;
    std::vector<double> values;
    for (int n = 0; n < count; ++n) {
      z.push_back((z.empty() ? 0 : z.back()) + *rc::gen::inRange(1, 1000) / 7.0);
      values.push_back(*rc::gen::inRange(-1000, 1000) / 3.0);
    }
    const Function table = Function::table(z, {}, values);
    for (int n = 0; n < count; ++n) RC_ASSERT(table({.z = z[n]}) == values[n]);
    for (int n = 1; n < count; ++n) {
      const double between = table({.z = 0.3 * z[n - 1] + 0.7 * z[n]});
      RC_ASSERT((between - values[n - 1]) * (between - values[n]) <= 0.0);
    }
    RC_ASSERT(table({.z = -1}) == values.front());
    RC_ASSERT(table({.z = z.back() + 1}) == values.back());
  }));
}

TEST(Document, WritesNumbersAndTextThatReadBackExactly) {
  EXPECT_TRUE(rc::check([] {
    const auto number =
        std::bit_cast<double>(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    RC_PRE(std::isnormal(number));
    std::string text(*rc::gen::inRange(0, 20), ' ');
    for (char& c : text) c = static_cast<char>(*rc::gen::resize(100, rc::gen::inRange(0, 128)));
    Node written;
    written.put("number", Node::of_number(number));
    written.put("text", Node::of_text(text));
    Node read = parse_toml(toml_document(written), "written");
    RC_ASSERT(read.find("number")->number == number);
    RC_ASSERT(read.find("text")->text == text);
  }));
}

}  // namespace
}  // namespace slabflow
