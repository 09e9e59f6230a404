#pragma once

// TeamThreadRange, TeamVectorRange and ThreadVectorRange, as one thread sees them.

#include <ReduceX/Meta.hpp>
#include <ReduceX/kokkos/Compatibility.hpp>

namespace ReduceX::Impl {

/// Kokkos's buffer has this for each thread of a host team. A larger value is joined where it lies,
/// and only its address goes through the buffer.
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

template <class Range>
using NestedRangeStart = decltype(std::declval<const Range&>().start);
template <class Range>
using NestedRangeStep = decltype(Range::increment);
template <class Range>
using NestedBoxRank = decltype(Range::total_nest_level);

template <class Range>
inline constexpr bool is_nested_box = is_valid<NestedBoxRank, Range>;
template <class Range>
inline constexpr bool is_nested_range = is_valid<NestedRangeStart, Range> || is_nested_box<Range>;

template <class Range>
inline constexpr bool is_host_range = is_valid<NestedRangeStep, Range>;

/// A host's ThreadVectorRange has no team, as one thread runs all of it.
template <class Range>
KOKKOS_FORCEINLINE_FUNCTION auto team_of(const Range& range) -> decltype((range.member)) {
  return range.member;
}
template <class Range>
KOKKOS_FORCEINLINE_FUNCTION auto team_of(const Range& range) -> decltype((range.thread)) {
  return range.thread;  // Its name before Kokkos 4.7.
}
template <class Range>
using TeamOf = decltype(Impl::team_of(std::declval<const Range&>()));
template <class Range>
inline constexpr bool has_team = is_valid<TeamOf, Range>;

/// Whether a host thread has all of a range to itself.
template <class Range>
KOKKOS_FORCEINLINE_FUNCTION bool is_alone([[maybe_unused]] const Range& range) {
  if constexpr (has_team<Range>)
    return is_host_range<Range> && Impl::team_of(range).team_size() == 1;
  return is_host_range<Range>;
}

/// Calls `body` for the calling thread's share of a nested range.
template <class Range, class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_own_indices(const Range& range, const Body& body) {
  if constexpr (is_host_range<Range>) {
    // On the host, Kokkos may promise the compiler that iterations are independent.
    for (auto i = range.start; i < range.end; ++i) body(i);
  } else {
    Kokkos::parallel_for(range, body);
  }
}

/// A Kokkos reducer of `join(value, other)`, for `own` and the values of other threads.
template <class Value, class Init, class Join>
struct Joiner {
  using reducer = Joiner;
  using value_type = Value;
  using result_view_type = Kokkos::View<Value, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

  Value& own;
  Init start;
  Join join_values;

  KOKKOS_FUNCTION void init(Value& value) const { start(value); }
  KOKKOS_FUNCTION void join(Value& value, const Value& other) const {
    join_values(value, Impl::read_for_join(other));
  }
  KOKKOS_FUNCTION Value& reference() const { return own; }
  KOKKOS_FUNCTION result_view_type view() const { return result_view_type(&own); }
};

/// Replaces `own` by the join of every thread's. That of a thread with no index is the identity.
template <class Range, class Value, class Init, class Join>
KOKKOS_FORCEINLINE_FUNCTION void join_across([[maybe_unused]] const Range& range,
                                             [[maybe_unused]] Value& own, const Init& init,
                                             [[maybe_unused]] const Join& join) {
  if constexpr (!is_host_range<Range> || sizeof(Value) < host_team_buffer_bytes) {
    using Index = std::remove_const_t<NestedRangeStart<Range>>;
    const Value share = own;
    Kokkos::parallel_reduce(
        range, [&](Index /*i*/, Value& value) { value = share; },
        Joiner<Value, Init, Join>{own, init, join});
  } else if constexpr (has_team<Range>) {
    using Link = JoinedInPlace<Value>;
    Link link{&own};
    Link* first = &link;
    const auto keep = [](Link*& /*link*/) {};
    const auto join_links = [&](Link* to, Link* other) { to->join(*other, join); };
    Impl::team_of(range).team_reduce(
        Joiner<Link*, decltype(keep), decltype(join_links)>{first, keep, join_links});
  }
}

}  // namespace ReduceX::Impl
