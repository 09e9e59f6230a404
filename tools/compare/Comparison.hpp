#pragma once

#include "../log/Patterns.hpp"
#include "Matching.hpp"
#include "Reader.hpp"

namespace ReduceX::Trace {

struct Options {
  ViewChoice views;
  bool any_order = false, any_layout = false, lists = false;
};

/// A place at which the runs part.
struct Finding {
  Step step;                      ///< The one to blame.
  std::vector<Difference> views;  ///< With none, the second run has `other` for that step.
  std::optional<Step> other{};

  std::uint64_t kernels = 0;          ///< How many of the program's came before.
  std::optional<Step> last_kernel{};  ///< The last of those.
  /// The reductions that may have made an inexact scalar since a kernel last wrote equal values.
  std::map<std::string, Step> fresh_scalars{};
  std::optional<Step> last_scalar{};
};

struct Comparison {
  std::array<std::string, 2> paths;
  bool any_order = false, any_layout = false, has_gpu = false, has_filters = false;
  std::array<bool, 2> is_cut_off{};

  std::optional<Finding> order;    ///< Where only the order first differs.
  std::optional<Finding> parting;  ///< Where the values or the steps do.
  /// If asked for: each label's first difference in order and in values, at its `lone_step`.
  std::vector<Difference> list;

  std::uint64_t kernels = 0, copies = 0, fingerprints = 0;  ///< How many were compared.
  std::map<std::string, Step> scalars;  ///< The last call of each reduction that may make one.
  std::map<std::string, std::string> left_out;
  std::map<std::string, Step> passing;
  std::set<std::string> unread;

  /// The first that counts.
  const Finding* finding() const {
    return order && !any_order ? &*order : parting ? &*parting : nullptr;
  }
  bool fails() const { return finding() != nullptr || is_cut_off[0] != is_cut_off[1]; }
};

/// Reads both logs up to where their values first differ, or for a list, as far as they go.
Comparison compare(Reader& a, Reader& b, const Options& options);

}  // namespace ReduceX::Trace
