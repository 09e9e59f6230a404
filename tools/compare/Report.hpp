#pragma once

#include "Comparison.hpp"

namespace ReduceX::Trace {

/// A sentence for each finding, or for there being none. With `details`, each is followed by lines
/// with its place, Views and remedy, and the whole by what was not seen.
std::string report_of(const Comparison& comparison, bool details);

}  // namespace ReduceX::Trace
