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

/// Who shares out a nested range.
enum class Level { none, threads, lanes, both };

// Kokkos's types are named, and not told by their members, so that a renaming does not compile.
template <Level Shared, class IndexType, class Team>
struct RangeTraits {
  static constexpr Level level = Shared;
  static constexpr bool on_host =
      Kokkos::SpaceAccessibility<typename Team::execution_space, Kokkos::HostSpace>::accessible;
  using Index = IndexType;
  using Space = typename Team::execution_space;
};

template <class Range>
struct Nesting {
  static constexpr Level level = Level::none;
};
template <class Index, class Team>
struct Nesting<Kokkos::Impl::TeamThreadRangeBoundariesStruct<Index, Team>>
    : RangeTraits<Level::threads, Index, Team> {};
template <class Index, class Team>
struct Nesting<Kokkos::Impl::ThreadVectorRangeBoundariesStruct<Index, Team>>
    : RangeTraits<Level::lanes, Index, Team> {};
template <class Index, class Team>
struct Nesting<Kokkos::Impl::TeamVectorRangeBoundariesStruct<Index, Team>>
    : RangeTraits<Level::both, Index, Team> {};

#define REDUCEX_IMPL_FOR_EACH_RANGE(EACH, ...)       \
  EACH(TeamThreadRangeBoundariesStruct, __VA_ARGS__) \
  EACH(TeamVectorRangeBoundariesStruct, __VA_ARGS__) \
  EACH(ThreadVectorRangeBoundariesStruct, __VA_ARGS__)

template <class Range>
inline constexpr bool is_nested_box = false;
#if KOKKOS_VERSION >= 40000
template <class Rank, class Team>
inline constexpr bool is_nested_box<Kokkos::TeamThreadMDRange<Rank, Team>> = true;
template <class Rank, class Team>
inline constexpr bool is_nested_box<Kokkos::ThreadVectorMDRange<Rank, Team>> = true;
template <class Rank, class Team>
inline constexpr bool is_nested_box<Kokkos::TeamVectorMDRange<Rank, Team>> = true;
#endif

template <class Range>
inline constexpr bool is_nested_range =
    Nesting<Range>::level != Level::none || is_nested_box<Range>;

template <class Range>
inline constexpr bool is_host_range = Nesting<Range>::on_host;

/// On a host, one thread runs all of a ThreadVectorRange, which therefore knows no team.
template <class Range>
inline constexpr bool has_team = Nesting<Range>::level != Level::lanes;

template <class Range>
using TeamByNewName = decltype(std::declval<const Range&>().member);
template <class Range>
using TeamByOldName = decltype(std::declval<const Range&>().thread);  // Before Kokkos 4.7.

template <class Range>
KOKKOS_FORCEINLINE_FUNCTION const auto& team_of(const Range& range) {
  if constexpr (is_valid<TeamByNewName, Range>) {
    return range.member;
  } else {
    static_assert(is_valid<TeamByOldName, Range>,
                  REDUCEX_IMPL_UNKNOWN_KOKKOS("names the team of a nested range"));
    return range.thread;
  }
}

/// Whether a host thread has all of a range to itself.
template <class Range>
KOKKOS_FORCEINLINE_FUNCTION bool is_alone(const Range& range) {
  if constexpr (is_host_range<Range> && has_team<Range>)
    return Impl::team_of(range).team_size() == 1;
  else
    return is_host_range<Range>;
}

/// Calls `body` for the calling thread's share of a nested range.
template <class Range, class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_own_indices(const Range& range, const Body& body) {
  if constexpr (is_host_range<Range>) {
    static_assert(Range::increment == 1, REDUCEX_IMPL_UNKNOWN_KOKKOS("shares out a nested range"));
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
KOKKOS_FORCEINLINE_FUNCTION void join_across(const Range& range, Value& own, const Init& init,
                                             const Join& join) {
  if constexpr (!is_host_range<Range>) {
    using Index = typename Nesting<Range>::Index;
    const Value share = own;
    Kokkos::parallel_reduce(
        range, [&](Index /*i*/, Value& value) { value = share; },
        Joiner<Value, Init, Join>{own, init, join});
  } else if constexpr (has_team<Range> && sizeof(Value) < host_team_buffer_bytes) {
    Impl::team_of(range).team_reduce(Joiner<Value, Init, Join>{own, init, join});
  } else if constexpr (has_team<Range>) {
    using Link = JoinedInPlace<Value>;
    Link link{&own};
    Link* first = &link;
    const auto join_links = [&](Link* to, Link* other) { to->join(*other, join); };
    Impl::team_of(range).team_reduce(
        Joiner<Link*, Ignore, decltype(join_links)>{first, {}, join_links});
  }
}

}  // namespace ReduceX::Impl
