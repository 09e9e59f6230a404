#pragma once

#include "Comparison.hpp"

namespace ReduceX::Trace {

/// One sentence with the outcome.
std::string summary_of(const Comparison& comparison);

/// The lines that follow it: the place, the Views and the remedy. Equal runs have none.
std::string details_of(const Comparison& comparison);

}  // namespace ReduceX::Trace
