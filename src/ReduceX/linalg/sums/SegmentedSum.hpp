#pragma once

#include <ReduceX/algorithm/segmented/Dispatch.hpp>
#include <ReduceX/call/Signature.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <ReduceX/linalg/Vectors.hpp>

namespace ReduceX {
namespace Impl::Segmented {

template <class Space, class Offsets, class F, class T>
void sum_calls(const Space& space, const Offsets& offsets, const F& functor,
               const SegmentSums<T>& sums) {
  using Index = typename Offsets::non_const_value_type;
  using Call = Signature<F, List<Index&>, std::index_sequence<0>, ExactOffer<T>>;
  using Sum = Plain<typename Call::template Argument<0, ExactOffer<T>>>;
  constexpr bool callable = is_valid<FunctorCall, F, Index&, Sum&>;
  static_assert(
      callable,
      "ReduceX::segmented_sum: the terms must be a View, or a const functor that takes an "
      "index and then a T&, Superaccumulator<T>& or ProductAccumulator<T>&");
  if constexpr (callable) {
    static_assert(!Impl::loses<F, Sum&>(List<Index&>{}, List<>{}, List<>{}),
                  "ReduceX::segmented_sum: the functor takes its sum by value or by const "
                  "reference, so what it adds would be lost");
    Segmented::dispatch(space, offsets, FunctorProblem<F, Index, Sum>{sums, functor});
  }
}

}  // namespace Impl::Segmented

/// `sums(s)` becomes the correctly rounded sum of the terms from `offsets(s)` up to
/// `offsets(s + 1)`. `terms` is a View, or a functor as for an ExactSum, which is called once for
/// each index. The sums are ready on return. Throws std::invalid_argument for offsets that decrease
/// or pass the end, and for Views that overlap or whose lengths do not match.
template <class Space, class Offsets, class Terms, class Sums>
void segmented_sum(const Space& space, const Offsets& offsets, const Terms& terms,
                   const Sums& sums) {
  namespace Own = Impl::Segmented;
  using Impl::Vectors;
  using T = typename Sums::value_type;
  using Index = typename Offsets::non_const_value_type;
  Impl::require_kokkos(Own::segmented_name);
  static_assert(
      Impl::is_line<Offsets>() && std::is_integral_v<Index> &&
          (sizeof(Index) == 4 || sizeof(Index) == 8),
      "ReduceX::segmented_sum: the offsets must be a View of rank 1, of integers of 4 or 8 bytes");
  static_assert(Impl::is_line<Sums>() && Impl::is_ieee_scalar<T>,
                "ReduceX::segmented_sum: the sums must be a View of rank 1, of float or double, "
                "and not const");
  static_assert(
      Impl::reaches_all<Space, Offsets, Sums>,
      "ReduceX::segmented_sum: the execution space cannot access the offsets or the sums");

  const Vectors starts = Vectors::of(offsets), out = Vectors::of(sums);
  Vectors in{nullptr, sizeof(T), 0};
  if constexpr (Kokkos::is_view<Terms>::value) in = Vectors::of(terms);
  Impl::check_segment_views(Own::segmented_name, starts, in, out);
  if (out.rows == 0) return;
  const Own::SegmentSums<T> where{
      {out.rows, {starts.data, sizeof(Index) == 8, starts.row_stride}, 0, in.rows},
      out.column<T>(0),
      out.row_stride};
  if constexpr (Kokkos::is_view<Terms>::value) {
    static_assert(
        Impl::is_line<Terms>() && std::is_same_v<typename Terms::non_const_value_type, T>,
        "ReduceX::segmented_sum: a View of terms must have rank 1, and hold what the sums do");
    static_assert(Impl::reaches_all<Space, Terms>,
                  "ReduceX::segmented_sum: the execution space cannot access the terms");
    Own::dispatch(space, offsets,
                  Own::ArrayProblem<T>{where, in.column<const T>(0), in.row_stride});
  } else {
    Own::sum_calls(space, offsets, terms, where);
  }
}

/// The same on the sums' execution space.
template <class Offsets, class Terms, class Sums>
void segmented_sum(const Offsets& offsets, const Terms& terms, const Sums& sums) {
  Impl::require_kokkos(Impl::Segmented::segmented_name);
  ReduceX::segmented_sum(typename Sums::execution_space(), offsets, terms, sums);
}

}  // namespace ReduceX
