#include "solver/case/formula.hpp"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>

#include "mesh/errors.hpp"
#include "solver/case/text.hpp"

namespace slabflow {
namespace {

constexpr std::size_t max_length = 4000;

// muparser's own functions and constants vary with its version, and its pi has only 13 digits.
void define_vocabulary(mu::Parser& parser) {
  const auto unary = [&](const char* name, mu::fun_type1 f) { parser.DefineFun(name, f); };
  const auto binary = [&](const char* name, mu::fun_type2 f) { parser.DefineFun(name, f); };
  parser.ClearConst();
  parser.ClearFun();
  parser.DefineConst("pi", std::numbers::pi);
  unary("sin", [](double a) { return std::sin(a); });
  unary("cos", [](double a) { return std::cos(a); });
  unary("tan", [](double a) { return std::tan(a); });
  unary("asin", [](double a) { return std::asin(a); });
  unary("acos", [](double a) { return std::acos(a); });
  unary("atan", [](double a) { return std::atan(a); });
  unary("sinh", [](double a) { return std::sinh(a); });
  unary("cosh", [](double a) { return std::cosh(a); });
  unary("tanh", [](double a) { return std::tanh(a); });
  unary("exp", [](double a) { return std::exp(a); });
  unary("log", [](double a) { return std::log(a); });
  unary("log10", [](double a) { return std::log10(a); });
  unary("sqrt", [](double a) { return std::sqrt(a); });
  unary("abs", [](double a) { return std::abs(a); });
  unary("erf", [](double a) { return std::erf(a); });
  unary("floor", [](double a) { return std::floor(a); });
  binary("atan2", [](double a, double b) { return std::atan2(a, b); });
  // Unlike std::min and std::max, these pass a NaN on from either side.
  binary("min", [](double a, double b) { return a < b || std::isnan(a) ? a : b; });
  binary("max", [](double a, double b) { return a > b || std::isnan(a) ? a : b; });
}

/// What muparser would accept against the writer's intent, or refuse obscurely. Empty if nothing.
std::string spelling_fault(std::string_view text) {
  if (text.size() > max_length) return fmt::format("it is over {} characters long", max_length);
  if (text.find("**") != std::string_view::npos) return "write a power with ^";
  constexpr std::string_view symbols = "+-*/^().,<>=!&|?: \t\r\n";
  for (std::size_t n = 0; n < text.size(); ++n) {
    if (!is_name_character(text[n]) && symbols.find(text[n]) == std::string_view::npos) {
      return fmt::format("character {} is not a plain letter, digit or operator", n + 1);
    }
    const std::string_view pair = text.substr(n, 2);
    if (pair == "==" || pair == "<=" || pair == ">=" || pair == "!=") {
      ++n;
    } else if (text[n] == '=') {
      return "a formula cannot assign; compare with ==";
    }
  }
  return {};
}

std::string explain(const mu::ParserError& error, const mu::Parser& parser) {
  if (error.GetCode() != mu::ecUNEXPECTED_PARENS) return error.GetMsg();
  std::vector<std::string> functions;
  for (const auto& function : parser.GetFunDef()) functions.push_back(function.first);
  return fmt::format("{}. A product needs its *, and the functions are {}", error.GetMsg(),
                     joined(functions));
}

}  // namespace

Formula::Formula(const std::string& text, const std::string& origin)
    : parser_(std::make_unique<mu::Parser>()) {
  const auto refusal = [&](const std::string& fault) {
    return InputError(
        fmt::format("{}: cannot read the formula {}: {}", origin, cited(text), fault));
  };
  if (const std::string fault = spelling_fault(text); !fault.empty()) throw refusal(fault);
  try {
    define_vocabulary(*parser_);
    parser_->EnableOptimizer(false);  // it regroups sums and products
    parser_->SetExpr(text);
    for (const auto& variable : parser_->GetUsedVar()) variables_.push_back(variable.first);
    values_.resize(variables_.size());
    for (std::size_t n = 0; n < values_.size(); ++n) parser_->DefineVar(variables_[n], &values_[n]);
    parser_->Eval();
  } catch (const mu::ParserError& error) {
    throw refusal(explain(error, *parser_));
  }
  if (parser_->GetNumResults() != 1) {
    throw refusal("write numbers with a decimal point and no commas");
  }
}

Formula::~Formula() = default;

double Formula::operator()(std::span<const double> values) {
  std::ranges::copy(values, values_.begin());
  return parser_->Eval();
}

bool Formula::reserves(const std::string& name) {
  mu::Parser parser;
  define_vocabulary(parser);
  return parser.GetFunDef().contains(name) || parser.GetConst().contains(name);
}

}  // namespace slabflow
