#pragma once

// A host team's threads share their memory, so they can join values of any size where those lie.
// Only addresses then go through Kokkos's buffer, which has 512 bytes for each thread.

#include <ReduceX/Macros.hpp>
#include <cstddef>

namespace ReduceX::Impl {

inline constexpr std::size_t host_team_buffer_bytes = 512;

/// One thread's value, in a list of those that have been joined. Kokkos has one thread join all the
/// others into its own, while they wait.
template <class Value>
struct JoinedInPlace {
  Value* value;
  JoinedInPlace* next = nullptr;

  /// Afterwards every value in the list is the result so far.
  template <class Join>
  REDUCEX_IMPL_FUNCTION void join(JoinedInPlace& other, const Join& join_values) {
    join_values(*value, *other.value);
    other.next = next;
    next = &other;
    for (JoinedInPlace* each = next; each != nullptr; each = each->next) *each->value = *value;
  }
};

}  // namespace ReduceX::Impl
