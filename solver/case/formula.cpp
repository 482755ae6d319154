#include "solver/case/formula.hpp"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <string_view>

#include "mesh/errors.hpp"
#include "solver/case/text.hpp"
#include "solver/case/vocabulary.hpp"

namespace slabflow {
namespace {

constexpr std::size_t max_length = 4000;

/// muparser takes `a < b < c` for `(a < b) < c`, which compares 0 or 1 with c.
bool chains_comparisons(std::string_view text) {
  std::vector<int> comparisons{0};  // in the operand at each depth of brackets
  for (std::size_t n = 0; n < text.size(); ++n) {
    const auto among = [&](std::string_view symbols) { return symbols.contains(text[n]); };
    if (among("(")) comparisons.push_back(0);
    if (among(")") && comparisons.size() > 1) comparisons.pop_back();
    if (among("&|?:,")) comparisons.back() = 0;
    if (!among("<>=!")) continue;
    if (++comparisons.back() > 1) return true;
    if (text.substr(n + 1).starts_with('=')) ++n;
  }
  return false;
}

/// What muparser would accept against the writer's intent, or refuse obscurely. Empty if nothing.
std::string spelling_fault(std::string_view text) {
  if (text.size() > max_length) return fmt::format("it is over {} characters long", max_length);
  if (text.contains("**")) return "write a power with ^";
  constexpr std::string_view symbols = "+-*/^().,<>=!&|?: \t\r\n";
  for (std::size_t n = 0; n < text.size(); ++n) {
    if (!is_name_character(text[n]) && !symbols.contains(text[n])) {
      return fmt::format("character {} is not a plain letter, digit or operator", n + 1);
    }
    const std::string_view pair = text.substr(n, 2);
    if (pair == "==" || pair == "<=" || pair == ">=" || pair == "!=") {
      ++n;
    } else if (text[n] == '=') {
      return "a formula cannot assign; compare with ==";
    }
  }
  if (chains_comparisons(text)) return "comparisons cannot be chained; write a < z && z < b";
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

Interval Formula::bounds(std::span<const Interval> ranges) const {
  return bounds_of(*parser_, values_.data(), ranges);
}

bool Formula::reserves(const std::string& name) {
  mu::Parser parser;
  define_vocabulary(parser);
  return parser.GetFunDef().contains(name) || parser.GetConst().contains(name);
}

}  // namespace slabflow
