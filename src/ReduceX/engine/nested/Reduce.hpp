#pragma once

// Reductions over a nested range with exact results. Each thread sums its own terms first.

#include <ReduceX/engine/nested/Merge.hpp>
#include <ReduceX/engine/parts/MakePart.hpp>

namespace ReduceX::Impl {

/// One thread's state for one result of a nested reduction.
template <class Reducer, class Argument = void>
struct NestedState {
  using Offered = Offer<typename Reducer::value_type&>;
  typename Reducer::value_type value;

  KOKKOS_FORCEINLINE_FUNCTION void begin(const Reducer& reducer) { reducer.init(value); }
  KOKKOS_FORCEINLINE_FUNCTION auto& open() { return value; }
  KOKKOS_FORCEINLINE_FUNCTION void close() {}
  template <class Range>
  KOKKOS_FORCEINLINE_FUNCTION void end(const Range& range, const Reducer& reducer) {
    Impl::join_across(range, value, reducer);
  }
};

template <class T, class Space, class Argument>
struct NestedState<ExactSum<T, Space>, Argument> {
  static_assert(!std::is_array_v<T>,
                "ReduceX::parallel_reduce: a nested range takes no array of run-time length; use "
                "ExactSum<Kokkos::Array<T, N>>");
  static_assert(!is_merged<ExactSum<T, Space>>,
                "ReduceX::Mpi::ExactSum: a nested range cannot merge across ranks; use "
                "ReduceX::ExactSum there");
  using Offered = ExactOffer<T>;
  static constexpr bool accumulates = is_accumulator<std::remove_reference_t<Argument>>;
  using Sum =
      std::conditional_t<accumulates, std::remove_reference_t<Argument>, Superaccumulator<T>>;
  Sum sum;
  T term;

  KOKKOS_FORCEINLINE_FUNCTION void begin(const ExactSum<T, Space>& reducer) {
    Results::of(reducer).template require<SpanOf<Sum>>();
  }
  KOKKOS_FORCEINLINE_FUNCTION auto& open() {
    if constexpr (accumulates) {
      return sum;
    } else {
      for (int c = 0; c < Layout<T>::count; ++c) Layout<T>::set(term, c, 0);
      return term;
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION void close() {
    if constexpr (!accumulates) sum += term;
  }
  template <class Range>
  KOKKOS_FORCEINLINE_FUNCTION void end(const Range& range, const ExactSum<T, Space>& reducer) {
    REDUCEX_IMPL_NO_UNROLL
    for (int c = 0; c < Layout<T>::count; ++c) {
      Impl::merge_across(range, Lanes::of(sum, c), Results::of(reducer), c);
    }
  }
};

template <class Range, class F, std::size_t... I, class... Reducers>
KOKKOS_FORCEINLINE_FUNCTION void reduce_nested(const Range& range, const F& functor,
                                               std::index_sequence<I...> /*each*/,
                                               const Reducers&... reducers) {
  using Index = std::remove_const_t<NestedRangeStart<Range>>;
  using Call = Signature<F, List<const Index&>, std::index_sequence<I...>,
                         typename NestedState<Reducers>::Offered...>;
  if constexpr (Call::is_valid_call) {
    Tuple<NestedState<
        Reducers, typename Call::template Argument<I, typename NestedState<Reducers>::Offered>>...>
        states;
    (Impl::get<I>(states).begin(reducers), ...);
    Impl::for_own_indices(range, [&](const Index i) {
      functor(i, Impl::get<I>(states).open()...);
      (Impl::get<I>(states).close(), ...);
    });
    (Impl::get<I>(states).end(range, reducers), ...);
  }
}

}  // namespace ReduceX::Impl
