#pragma once

#include <span>

#include "solver/case/interval.hpp"

namespace mu {
class Parser;
}

namespace slabflow {

/// Gives the parser the functions, signs and constants of our formulas, and no others.
void define_vocabulary(mu::Parser& parser);

/// Bounds on the value of the expression that such a parser has evaluated, while each variable,
/// stored at `values[n]`, stays within `ranges[n]`. They may be wider than need be.
Interval bounds_of(const mu::Parser& parser, const double* values,
                   std::span<const Interval> ranges);

}  // namespace slabflow
