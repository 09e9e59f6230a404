#pragma once

// The checks of the sums over Views.

#include <ReduceX/linalg/Vectors.hpp>

namespace ReduceX::Impl {

/// Throws std::invalid_argument unless the two have one length, and are the same or apart.
void check_prefix_views(const char* function, const Vectors& in, const Vectors& out);

/// Throws std::invalid_argument unless there is one more offset than sums, or none of either, and
/// the sums lie apart from the rest. `terms` has no rows if they come from a functor.
void check_segment_views(const char* function, const Vectors& offsets, const Vectors& terms,
                         const Vectors& sums);

}  // namespace ReduceX::Impl
