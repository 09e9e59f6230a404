#pragma once

// A reduction along axes, as its engines see it. The *kept* axes and the *reduced* ones each make a
// box, whose first dimension is the fastest in memory. Each point of the first has a result.

#include <Kokkos_Core.hpp>
#include <ReduceX/call/Domain.hpp>
#include <ReduceX/call/Reduction.hpp>
#include <ReduceX/reducer/Output.hpp>

namespace ReduceX::Impl::Along {

/// With no axes, it has one point.
template <class Offset, int Rank>
using Box = Domain<Offset, Offset, (Rank > 0 ? Rank : 1), true>;

/// Where the elements of one result go.
template <int Rank>
struct Target {
  char* data;
  std::size_t element_bytes;
  Form form;
  bool is_on_host, is_reached;  ///< Whether the host can access it, and whether the kernel can.
  std::int64_t stride[Rank];    ///< In elements.

  template <class Point>
  REDUCEX_IMPL_FORCEINLINE char* at(const Point& point) const {
    std::int64_t offset = 0;
    REDUCEX_IMPL_UNROLL
    for (int d = 0; d < Rank; ++d) offset += static_cast<std::int64_t>(point.offset[d]) * stride[d];
    return data + offset * static_cast<std::int64_t>(element_bytes);
  }

  /// For a kernel on `Space`, and still without strides.
  template <class Space, class Memory>
  static Target in(const void* data, std::size_t element_bytes, Form form) {
    constexpr bool on_host = Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible,
                   reached = Kokkos::SpaceAccessibility<Space, Memory>::accessible;
    return {static_cast<char*>(const_cast<void*>(data)), element_bytes, form, on_host, reached, {}};
  }

  /// Elements side by side, in the order of the box's points.
  template <class Kept>
  static Target dense(void* data, std::size_t element_bytes, Form form, const Kept& kept) {
    Target target{static_cast<char*>(data), element_bytes, form, true, false, {1}};
    for (int d = 1; d < Rank; ++d)
      target.stride[d] = target.stride[d - 1] * static_cast<std::int64_t>(kept.extent[d - 1]);
    return target;
  }
};

/// Copies dense elements to their places in a Target.
template <class Kept>
struct Spread {
  Kept kept;
  Target<Kept::rank> target;
  const char* dense;

  KOKKOS_FUNCTION void operator()(std::uint64_t k) const {
    Impl::copy_bytes(target.at(kept.point(k)), dense + k * target.element_bytes,
                     target.element_bytes);
  }
};

struct Overwrite {
  template <class T>
  REDUCEX_IMPL_FORCEINLINE void operator()(T& result, T sum) const {
    result = sum;
  }
};

/// `indexer(kept point, reduced point)` gives a Tuple of the functor's leading arguments, and
/// `finish(result, sum)` stores a rounded sum.
template <class KeptBox, class ReducedBox, class Indexer, std::size_t Results,
          class Finish = Overwrite>
struct Problem {
  using Kept = KeptBox;
  using Reduced = ReducedBox;
  using Point = typename Kept::Point;

  Kept kept;
  Reduced reduced;    ///< Its length may be 0, but no extent is.
  std::uint64_t run;  ///< How many reduced points lie side by side in memory.
  Indexer indexer;
  Target<Kept::rank> targets[Results];
  Finish finish = {};
  // These two serve a merge across ranks.
  Point first = {};            ///< Where the kept box begins, for the indexer.
  int order[Kept::rank] = {};  ///< Which axis of the results each of its dimensions is.

  REDUCEX_IMPL_FORCEINLINE auto indices(Point point, const typename Reduced::Point& along) const {
    REDUCEX_IMPL_UNROLL
    for (int d = 0; d < Kept::rank; ++d) point.offset[d] += first.offset[d];
    return indexer(point, along);
  }

  template <std::size_t I>
  REDUCEX_IMPL_FORCEINLINE Output<void> output(At<I> /*result*/, const Point& point) const {
    return {targets[I].at(point), targets[I].form};
  }

  /// Takes component `c` of a result as `Output::store` does.
  template <std::size_t I, class Sum>
  REDUCEX_IMPL_FORCEINLINE void store(At<I> i, const Point& point, int c, const Sum& sum) const {
    const Output<void> to = output(i, point);
    to.is_rounded() ? finish(to.number<typename Sum::Fixed>(c), to.round(sum))
                    : to.sum<typename Sum::Fixed>(c).assign(sum);
  }

  template <class Reduction, class F>
  REDUCEX_IMPL_FORCEINLINE void store_values(const Reduction& reduction, const F& functor,
                                             const Point& point,
                                             typename Reduction::Values& values) const {
    reduction.final(functor, values);
    reduction.for_ordinary([&](auto i, const auto& part) {
      *static_cast<typename Plain<decltype(part)>::Element*>(output(i, point).data()) = values[i];
    });
  }
};

}  // namespace ReduceX::Impl::Along
