#pragma once

// What segmented_sum asks of its offsets.

#include <ReduceX/algorithm/segmented/Segments.hpp>

namespace ReduceX::Impl::Segmented {

/// The first and the last offset.
struct Ends {
  std::uint64_t first, last;
};

struct OffsetRules {
  std::uint64_t largest;  ///< Of the offsets' type. Any above it stands for a negative one.
  bool has_terms;         ///< The terms have an end of their own. A functor's is the last offset.
};

/// Throws std::invalid_argument, saying what is wrong with these two offsets.
[[noreturn]] void refuse_offsets(const Segments& segments, const OffsetRules& rules,
                                 const Misfit& misfit);

/// Sets the stretch of a functor's terms, or throws std::invalid_argument.
void set_ends(Segments& segments, const OffsetRules& rules, const Ends& ends);

}  // namespace ReduceX::Impl::Segmented
