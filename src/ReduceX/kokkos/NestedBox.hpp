#pragma once

#include <ReduceX/kokkos/NestedRange.hpp>

namespace ReduceX::Impl {

/// A TeamThreadMDRange, ThreadVectorMDRange or TeamVectorMDRange, as a flat range of its own kind.
template <class Box>
KOKKOS_FORCEINLINE_FUNCTION auto flat_range(const Box& box) {
  std::int64_t length = 1;
  for (const int extent : box.boundaries) {
    length *= extent > 0 ? extent : 0;
    if (length > INT32_MAX) length = std::int64_t{INT32_MAX} + 1;
  }
  if (length > INT32_MAX)
    Kokkos::abort("ReduceX::parallel_reduce: a nested range has 2^31 indices or more");
  constexpr bool threads = Box::par_thread == decltype(Box::par_thread)::ParThread;
  constexpr bool lanes = Box::par_vector == decltype(Box::par_vector)::ParVector;
  if constexpr (threads && lanes) {
    return Kokkos::TeamVectorRange(box.team, static_cast<int>(length));
  } else if constexpr (threads) {
    return Kokkos::TeamThreadRange(box.team, static_cast<int>(length));
  } else {
    return Kokkos::ThreadVectorRange(box.team, static_cast<int>(length));
  }
}

/// Gives a box's indices for those of its flat range. It divides only where those skip.
template <class Box>
struct BoxIndices {
  static constexpr int rank = Box::total_nest_level;
  const Box& box;
  int next = 0;
  int index[rank] = {};

  template <class Body, std::size_t... D>
  KOKKOS_FORCEINLINE_FUNCTION void visit(int flat, const Body& body,
                                         std::index_sequence<D...> /*each*/) {
    const auto dimension = [](int k) {
      return Box::direction == Kokkos::Iterate::Left ? k : rank - 1 - k;
    };
    if (REDUCEX_IMPL_DEVICE_PASS || flat != next) {
      auto rest = static_cast<unsigned>(flat);
      for (int k = 0; k < rank; ++k) {
        const auto extent = static_cast<unsigned>(box.boundaries[dimension(k)]);
        index[dimension(k)] = static_cast<int>(k + 1 < rank ? rest % extent : rest);
        rest /= extent;
      }
    }
    body(index[D]...);
    next = flat + 1;
    for (int k = 0; k < rank && ++index[dimension(k)] == box.boundaries[dimension(k)]; ++k)
      index[dimension(k)] = 0;
  }
};

/// The flat range that a team's threads share out and join over.
template <class Range>
KOKKOS_FORCEINLINE_FUNCTION auto flattened(const Range& range) {
  if constexpr (is_nested_box<Range>) {
    return Impl::flat_range(range);
  } else {
    return range;
  }
}

/// Calls `body(indices...)` for the calling thread's share of any nested range.
template <class Range, class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_own_points(const Range& range, const Body& body) {
  if constexpr (is_nested_box<Range>) {
    BoxIndices<Range> indices{range};
    Impl::for_own_indices(Impl::flat_range(range), [&](int flat) REDUCEX_IMPL_INLINED {
      indices.visit(flat, body, std::make_index_sequence<Range::total_nest_level>{});
    });
  } else {
    Impl::for_own_indices(range, body);
  }
}

/// An `int&` for each dimension. The condition only names the pack: Kokkos's ranks end at 8.
template <std::size_t... D>
auto box_indices(std::index_sequence<D...>) -> List<std::enable_if_t<(D < 8), int&>...>;

/// The functor's arguments before its results, as a List.
template <class Range, std::enable_if_t<is_nested_box<Range>, int> = 0>
auto indices_of(const Range&)
    -> decltype(Impl::box_indices(std::make_index_sequence<Range::total_nest_level>{}));
template <class Range>
auto indices_of(const Range&) -> List<typename Nesting<Range>::Index&>;

}  // namespace ReduceX::Impl
