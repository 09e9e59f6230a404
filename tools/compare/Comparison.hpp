#pragma once

#include <array>
#include <set>

#include "Reader.hpp"

namespace ReduceX::Trace {

/// One View in each of the two runs. A run that has not got it has nothing.
using ViewPair = std::array<std::optional<ViewState>, 2>;

/// What two logs have in common, and where that ends.
struct Comparison {
  enum class Outcome { equal, cut_off, other_steps, other_views };

  std::array<std::string, 2> paths;
  Outcome outcome = Outcome::equal;
  /// Where each log stands, unless it is cut off. With `other_views`, the first is the step to
  /// blame.
  std::array<std::optional<Step>, 2> steps;
  std::vector<ViewPair> views;  ///< Those that differ.

  std::optional<Step> last_kernel;     ///< The program's last one before those steps.
  std::optional<Step> last_reduction;  ///< Likewise. Its result may be where the tool cannot see.
  std::uint64_t kernels = 0, copies = 0, fingerprints = 0;  ///< How many were compared.
  std::set<std::string> unread;

  bool differs() const { return outcome >= Outcome::other_steps; }
};

/// Reads both logs up to their first difference. It keeps only the Views that are alive.
Comparison compare(Reader& a, Reader& b);

}  // namespace ReduceX::Trace
