#pragma once

#include <ReduceX/call/BuiltinReducers.hpp>

namespace ReduceX::Impl {

/// One ordinary result of a reduction. Its hooks are those of `Reducer`, or the functor's where
/// that is Nothing. See Reduction for what a part provides.
template <class Reducer, class HooksType, class MemorySpace>
struct OrdinaryPart {
  using Space = MemorySpace;
  using Element = typename HooksType::Element;
  static constexpr std::size_t max_digits = 0;
  static constexpr std::size_t max_term_bytes = 0;
  static constexpr std::size_t element_bytes = sizeof(Element);
  static constexpr bool exact = false, merges = false, is_counted = false;
  static constexpr bool is_array = HooksType::is_array;
  static constexpr bool has_final = HooksType::has_final;
  static constexpr bool breaks_ties = TieBreak<Reducer>::applies;
  static constexpr bool keeps_nan = has_nan_extremes<Reducer>;
  static constexpr bool is_sum = is_instance_of<Reducer, Kokkos::Sum> ||
                                 !(HooksType::has_init || HooksType::has_join || has_final);
  static constexpr bool is_number =
      !is_array && std::is_arithmetic_v<Element> && (is_sum || is_simple_reducer<Reducer>);
  static constexpr bool has_atomic = is_number && (sizeof(Element) == 4 || sizeof(Element) == 8);
  static constexpr bool is_extreme = is_number && is_instance_of<Reducer, Kokkos::Min, Kokkos::Max>;
  static constexpr bool order_matters = !std::is_integral_v<Element> && !is_extreme;
  /// A user's join may read device memory, so no default moves it to the host.
  static constexpr bool joins_anywhere = is_number || breaks_ties;

  using Value = std::conditional_t<is_array, Element*, Element>;
  using Argument = typename HooksType::Target;
  using Kept = Nothing;
  using Total = Nothing;
  // A thread's locations need not rise with its indices, so ties are broken after each call.
  // A NaN that one call has left is restored after the next, which might have replaced it.
  using Term = std::conditional_t<breaks_ties || keeps_nan, Element, Nothing>;

  Reducer reducer;
  Element* destination;  ///< Null if the functor's `final` takes the result.
  std::size_t count;

  const void* address() const { return destination; }

  template <class Instance, class Run>
  void with_local(const Instance& /*space*/, const Run& run) const {
    run(*this);
  }

  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION void init(const F& functor, Value& value) const {
    HooksType::init(owner(functor), value);
  }

  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION void join(const F& functor, Value& value, const Value& other) const {
    if constexpr (breaks_ties) {
      TieBreak<Reducer>::join(value, other);
    } else if constexpr (keeps_nan) {
      const Value before = value;
      reducer.join(value, other);
      Impl::take_nan(value, other);
      Impl::take_nan(value, before);
    } else {
      HooksType::join(owner(functor), value, other);
    }
  }

  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION void final(const F& functor, Value& value) const {
    HooksType::final(owner(functor), value);
  }

  template <class K, class T>
  KOKKOS_FORCEINLINE_FUNCTION Argument open(Value& value, K& /*kept*/, T& term) const {
    if constexpr (breaks_ties) {
      reducer.init(term);
      return term;
    } else {
      if constexpr (keeps_nan) term = value;
      return value;
    }
  }

  template <class K, class T>
  KOKKOS_FORCEINLINE_FUNCTION void close(Value& value, K& /*kept*/, T& term) const {
    if constexpr (breaks_ties) TieBreak<Reducer>::join(value, term);
    if constexpr (keeps_nan) Impl::take_nan(value, term);
  }

  KOKKOS_FUNCTION void store(const Value& value) const {
    if (destination == nullptr) return;
    if constexpr (is_array) {
      for (std::size_t i = 0; i < count; ++i) destination[i] = value[i];
    } else {
      *destination = value;
    }
  }

 private:
  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION const auto& owner(const F& functor) const {
    if constexpr (std::is_same_v<Reducer, Nothing>) {
      return functor;
    } else {
      return reducer;
    }
  }
};

}  // namespace ReduceX::Impl
