#pragma once

// TeamThreadRange, TeamVectorRange and ThreadVectorRange, as one thread sees them.

#include <Kokkos_Core.hpp>
#include <ReduceX/engine/parts/Hooks.hpp>

namespace ReduceX::Impl {

template <class Range>
using NestedRangeStart = decltype(std::declval<const Range&>().start);
template <class Range>
using NestedRangeStep = decltype(Range::increment);
template <class Range>
inline constexpr bool is_nested_range = is_valid<NestedRangeStart, Range>;

/// Calls `body` for the calling thread's share of a nested range.
template <class Range, class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_own_indices(const Range& range, const Body& body) {
  if constexpr (is_valid<NestedRangeStep, Range>) {
    // On the host, Kokkos may promise the compiler that iterations are independent.
    for (auto i = range.start; i < range.end; ++i) body(i);
  } else {
    Kokkos::parallel_for(range, body);
  }
}

/// Joins every thread's `own` with `reducer`. A thread that has no index contributes nothing.
template <class Range, class Reducer>
KOKKOS_FORCEINLINE_FUNCTION void join_across(const Range& range,
                                             const typename Reducer::value_type& own,
                                             const Reducer& reducer) {
  using Index = std::remove_const_t<NestedRangeStart<Range>>;
  Kokkos::parallel_reduce(
      range, [&](Index /*i*/, typename Reducer::value_type& value) { value = own; }, reducer);
}

}  // namespace ReduceX::Impl
