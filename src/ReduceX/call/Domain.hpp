#pragma once

#include <ReduceX/Meta.hpp>
#include <cstdint>

namespace ReduceX::Impl {

/// Calls a user's functor with the `arguments` of a Domain's point, and then any others.
template <class F, std::size_t... A, class... Indices, class... Rest>
REDUCEX_IMPL_FORCEINLINE void call_at(const F& functor,
                                      Leaves<std::index_sequence<A...>, Indices...> indices,
                                      Rest&... rest) {
  REDUCEX_IMPL_MAY_NARROW
  functor(indices[At<A>{}]..., rest...);
  REDUCEX_IMPL_END_NARROW
}

/// A box of indices, flattened with the fastest dimension first. A range is a box of rank 1.
///
/// A Point is a flat position written in the box's mixed radix. Points add with carries, so a walk
/// divides only where it starts. Points are unsigned offsets from the lower corner: a range may end
/// at its index type's maximum, and a walk may step past the end.
///
/// `Counter` is the policy's index type. The functor gets an `IndexType`, which may be wider.
template <class Counter, class IndexType, int Rank, bool FirstIsFastest, class... Tag>
struct Domain {
  using Index = IndexType;
  using Offset = std::conditional_t<sizeof(Counter) <= 4, std::uint32_t, std::uint64_t>;
  using Corner = std::conditional_t<sizeof(Index) <= 4, Offset, std::uint64_t>;
  static constexpr int rank = Rank;
  struct Point {
    Offset offset[Rank];
  };

  Corner lower[Rank];
  Offset extent[Rank];
  std::uint64_t length;

  /// Which dimension of ours is the functor's argument number `argument`, and the reverse.
  REDUCEX_IMPL_FORCEINLINE static constexpr int dimension(int argument) {
    return FirstIsFastest ? argument : Rank - 1 - argument;
  }

  /// Where chunk number `chunk` begins, of so many that are equal to within one index.
  constexpr std::uint64_t border(std::uint64_t chunk, std::uint64_t chunks) const {
    return length / chunks * chunk + (chunk < length % chunks ? chunk : length % chunks);
  }

  /// Only for a box that is not empty.
  REDUCEX_IMPL_FORCEINLINE Point point(std::uint64_t flat) const {
    Point result{};
    REDUCEX_IMPL_UNROLL
    for (int d = 0; d + 1 < Rank; ++d) {
      result.offset[d] = static_cast<Offset>(flat % extent[d]);
      flat /= extent[d];
    }
    result.offset[Rank - 1] = static_cast<Offset>(flat);
    return result;
  }

  REDUCEX_IMPL_FORCEINLINE void advance(Point& point, const Point& step) const {
    bool carry = false;
    REDUCEX_IMPL_UNROLL
    for (int d = 0; d + 1 < Rank; ++d) {
      const Offset distance = step.offset[d] + (carry ? 1 : 0);
      carry = point.offset[d] >= extent[d] - distance;
      point.offset[d] += carry ? distance - extent[d] : distance;
    }
    point.offset[Rank - 1] += step.offset[Rank - 1] + (carry ? 1 : 0);
  }

  REDUCEX_IMPL_FORCEINLINE Index index(const Point& point, int d) const {
    return static_cast<Index>(lower[d] + point.offset[d]);
  }

  /// The functor's arguments before its results, as a Tuple: the work tag and the point's indices,
  /// the fastest of them being `fastest`. As in Kokkos, a functor may take them by reference.
  REDUCEX_IMPL_FORCEINLINE auto arguments(const Point& point, Index fastest) const {
    return arguments(point, fastest, std::make_integer_sequence<int, Rank>{});
  }
  REDUCEX_IMPL_FORCEINLINE auto arguments(const Point& point) const {
    return arguments(point, index(point, 0));
  }

 private:
  template <int... A>
  REDUCEX_IMPL_FORCEINLINE auto arguments(const Point& point, Index fastest,
                                          std::integer_sequence<int, A...> /*all*/) const {
    return Tuple<const Tag..., std::enable_if_t<A >= 0, Index>...>{
        {Tag{}}..., {dimension(A) == 0 ? fastest : index(point, dimension(A))}...};
  }
};

}  // namespace ReduceX::Impl
