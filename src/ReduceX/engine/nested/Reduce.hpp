#pragma once

// Reductions over a nested range. Each thread sums its own terms first.

#include <ReduceX/engine/nested/Merge.hpp>
#include <ReduceX/engine/nested/Range.hpp>
#include <ReduceX/engine/parts/MakePart.hpp>

namespace ReduceX::Impl {

/// One thread's state for one result of a nested reduction.
template <class Reducer, class Argument = void>
struct NestedState {
  using Value = typename Reducer::value_type;
  using Offered = Offer<Value&>;
  using Part = OrdinaryPart<Reducer, Hooks<Reducer, Value>, Kokkos::AnonymousSpace>;
  Value value;
  typename Part::Term term;

  KOKKOS_FORCEINLINE_FUNCTION static Part part(const Reducer& reducer) {
    return {reducer, nullptr, 1};
  }
  KOKKOS_FORCEINLINE_FUNCTION void begin(const Reducer& reducer) {
    part(reducer).init(reducer, value);
  }
  KOKKOS_FORCEINLINE_FUNCTION auto& open(const Reducer& reducer) {
    return part(reducer).open(value, term, term);
  }
  KOKKOS_FORCEINLINE_FUNCTION void close(const Reducer& reducer) {
    part(reducer).close(value, term, term);
  }
  template <class Range>
  KOKKOS_FORCEINLINE_FUNCTION void end(const Range& range, const Reducer& reducer) {
    Impl::join_across(
        range, value, [&](Value& each) { part(reducer).init(reducer, each); },
        [&](Value& each, const Value& other) { part(reducer).join(reducer, each, other); });
    part(reducer).final(reducer, value);
    reducer.reference() = value;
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
  using Reducer = ExactSum<T, Space>;
  Sum sum;
  std::conditional_t<accumulates, Sum, T> term;  ///< What one call leaves.

  KOKKOS_FORCEINLINE_FUNCTION void begin(const Reducer& reducer) {
    Results::of(reducer).template require<SpanOf<Sum>>();
  }
  KOKKOS_FORCEINLINE_FUNCTION auto& open(const Reducer& /*reducer*/) {
    for (int c = 0; c < Layout<T>::count; ++c) {
      if constexpr (accumulates) {
        Lanes::of(term, c).clear();
      } else {
        Layout<T>::set(term, c, 0);
      }
    }
    return term;
  }
  KOKKOS_FORCEINLINE_FUNCTION void close(const Reducer& /*reducer*/) {
    if constexpr (accumulates) {
      for (int c = 0; c < Layout<T>::count; ++c) {
        auto& left = Lanes::of(term, c);
        Lanes::of(sum, c).add_term(left.take_front());
        if (left.has_rest()) Lanes::of(sum, c).add(left);
      }
    } else {
      sum += term;
    }
  }
  template <class Range>
  KOKKOS_FORCEINLINE_FUNCTION void end(const Range& range, const Reducer& reducer) {
    const auto add_across = [&](WordWindow& window) {
      Impl::join_across(range, window, [](WordWindow& each) { each = {}; }, AddWindows{});
    };
    REDUCEX_IMPL_NO_UNROLL
    for (int c = 0; c < Layout<T>::count; ++c)
      Impl::merge_across(add_across, Lanes::of(sum, c), Results::of(reducer), c);
  }
};

/// A lone result that is no reducer, with the functor's own hooks or Kokkos's defaults.
template <class F, class Value>
struct FunctorReducer {
  using value_type = Value;
  using Own = Hooks<F, Value>;
  const F& functor;
  Value& result;

  KOKKOS_FUNCTION void init(Value& value) const { Own::init(functor, value); }
  KOKKOS_FUNCTION void join(Value& value, const Value& other) const {
    Own::join(functor, value, other);
  }
  KOKKOS_FUNCTION void final(Value& value) const { Own::final(functor, value); }
  KOKKOS_FUNCTION Value& reference() const { return result; }
};

template <class Range, class F, std::size_t... I, class... Reducers>
KOKKOS_FORCEINLINE_FUNCTION void reduce_nested(const Range& range, const F& functor,
                                               std::index_sequence<I...> /*each*/,
                                               const Reducers&... reducers) {
  using Index = std::remove_const_t<NestedRangeStart<Range>>;
  using Call = Signature<F, List<Index&>, std::index_sequence<I...>,
                         typename NestedState<Reducers>::Offered...>;
  if constexpr (Call::is_valid_call) {
    Tuple<NestedState<
        Reducers, typename Call::template Argument<I, typename NestedState<Reducers>::Offered>>...>
        states;
    require_stack_room<decltype(states)>();
    (Impl::get<I>(states).begin(reducers), ...);
    Impl::for_own_indices(range, [&](Index i) {
      functor(i, Impl::get<I>(states).open(reducers)...);
      (Impl::get<I>(states).close(reducers), ...);
    });
    (Impl::get<I>(states).end(range, reducers), ...);
  }
}

}  // namespace ReduceX::Impl
