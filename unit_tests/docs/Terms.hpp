#pragma once

#include <Kokkos_Core.hpp>

namespace Testing {

/// A large value, 1, and the large value's negative, over and over: rounded addition loses the
/// ones.
KOKKOS_INLINE_FUNCTION double term_at(int i) { return i % 3 == 1 ? 1 : 1e20 * (1 - i % 3); }

}  // namespace Testing
