#include "solver/case/vocabulary.hpp"

#include <muParser.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <stdexcept>
#include <vector>

namespace slabflow {
namespace {

template <class Evaluate, class Bound>
struct Word {
  const char* name;
  Evaluate evaluate;
  Bound bound;
};

using UnaryWord = Word<Unary, Interval (*)(Unary, Interval)>;
using BinaryWord = Word<Binary, Interval (*)(Binary, Interval, Interval)>;

// muparser's own functions and constants vary with its version, and its pi has only 13 digits.
constexpr auto unary_words = std::to_array<UnaryWord>({
    {"-", [](double a) { return -a; }, of_steps},
    {"+", [](double a) { return a; }, of_steps},
    {"sin", [](double a) { return std::sin(a); }, of_sine},
    {"cos", [](double a) { return std::cos(a); }, of_sine},
    {"tan", [](double a) { return std::tan(a); }, of_tangent},
    {"asin", [](double a) { return std::asin(a); }, of_monotonic},
    {"acos", [](double a) { return std::acos(a); }, of_monotonic},
    {"atan", [](double a) { return std::atan(a); }, of_monotonic},
    {"sinh", [](double a) { return std::sinh(a); }, of_monotonic},
    {"cosh", [](double a) { return std::cosh(a); }, of_even},
    {"tanh", [](double a) { return std::tanh(a); }, of_monotonic},
    {"exp", [](double a) { return std::exp(a); }, of_monotonic},
    {"log", [](double a) { return std::log(a); }, of_monotonic},
    {"log10", [](double a) { return std::log10(a); }, of_monotonic},
    {"sqrt", [](double a) { return std::sqrt(a); }, of_monotonic},
    {"abs", [](double a) { return std::abs(a); }, of_even},
    {"erf", [](double a) { return std::erf(a); }, of_monotonic},
    {"floor", [](double a) { return std::floor(a); }, of_steps},
});
constexpr std::size_t signs = 2;

constexpr auto binary_words = std::to_array<BinaryWord>({
    {"atan2", [](double a, double b) { return std::atan2(a, b); }, of_angle},
    // Unlike std::min and std::max, these pass a NaN on from either side.
    {"min", [](double a, double b) { return a < b || std::isnan(a) ? a : b; }, of_rising},
    {"max", [](double a, double b) { return a > b || std::isnan(a) ? a : b; }, of_rising},
});

template <class Words, class... Arguments>
Interval bound_call(const Words& words, const mu::SToken& token, Arguments... arguments) {
  const auto word = std::ranges::find(words, token.Fun.cb._pRawFun, [](const auto& candidate) {
    return reinterpret_cast<mu::erased_fun_type>(candidate.evaluate);
  });
  return word->bound(word->evaluate, arguments...);
}

Interval bound_operation(const mu::SToken& token, Interval a, Interval b) {
  constexpr Interval one{1, 1};
  // clang-format off
  switch (token.Cmd) {
    case mu::cmADD:  return a + b;
    case mu::cmSUB:  return a - b;
    case mu::cmMUL:  return a * b;
    case mu::cmDIV:  return a / b;
    case mu::cmPOW:  return power(a, b);
    case mu::cmLT:   return less(a, b);
    case mu::cmGT:   return less(b, a);
    case mu::cmLE:   return one - less(b, a);
    case mu::cmGE:   return one - less(a, b);
    case mu::cmEQ:   return equal(a, b);
    case mu::cmNEQ:  return one - equal(a, b);
    case mu::cmLAND: return truth(a) * truth(b);
    case mu::cmLOR:  return truth(truth(a) + truth(b));
    case mu::cmFUNC: return bound_call(binary_words, token, a, b);
    default:         throw std::logic_error("muparser made an unknown instruction");
  }
  // clang-format on
}

}  // namespace

void define_vocabulary(mu::Parser& parser) {
  parser.ClearConst();
  parser.ClearFun();
  parser.ClearInfixOprt();
  parser.DefineConst("pi", std::numbers::pi);
  for (const UnaryWord& word : std::span(unary_words).first(signs)) {
    parser.DefineInfixOprt(word.name, word.evaluate);
  }
  for (const UnaryWord& word : std::span(unary_words).subspan(signs)) {
    parser.DefineFun(word.name, word.evaluate);
  }
  for (const BinaryWord& word : binary_words) parser.DefineFun(word.name, word.evaluate);
  // It regroups sums and products, and makes instructions that `bounds_of` does not know.
  parser.EnableOptimizer(false);
}

Interval bounds_of(const mu::Parser& parser, const double* values,
                   std::span<const Interval> ranges) {
  thread_local std::vector<Interval> stack;
  stack.clear();
  const auto pop = [] {
    const Interval top = stack.back();
    stack.pop_back();
    return top;
  };
  // The program is in reverse Polish notation. Both branches of a choice are worked out.
  for (const mu::SToken* token = parser.GetByteCode().GetBase(); token->Cmd != mu::cmEND; ++token) {
    if (token->Cmd == mu::cmIF || token->Cmd == mu::cmELSE) continue;
    if (token->Cmd == mu::cmVAL) {
      stack.push_back({token->Val.data2, token->Val.data2});
    } else if (token->Cmd == mu::cmVAR) {
      stack.push_back(ranges[token->Val.ptr - values]);
    } else if (token->Cmd == mu::cmFUNC && token->Fun.argc == 1) {
      stack.back() = bound_call(unary_words, *token, stack.back());
    } else if (token->Cmd == mu::cmENDIF) {
      const Interval otherwise = pop();
      const Interval then = pop();
      const Interval holds = truth(pop());
      stack.push_back(holds.low == 1 ? then : holds.high == 0 ? otherwise : hull(then, otherwise));
    } else {
      const Interval second = pop();
      stack.back() = bound_operation(*token, stack.back(), second);
    }
  }
  return stack.back();
}

}  // namespace slabflow
