#pragma once

// Works out from a functor's signature which form each exact result takes.

#include <ReduceX/engine/parts/Hooks.hpp>
#include <ReduceX/exact/ExactArraySum.hpp>

namespace ReduceX::Impl {

template <class F, class... Arguments>
using FunctorCall = decltype(std::declval<const F&>()(std::declval<Arguments>()...));

/// The argument types that a result offers: `First` if the functor takes it, else `Second`.
template <class FirstType, class SecondType = FirstType>
struct Offer {
  using First = FirstType;
  using Second = SecondType;
  struct Either {
    operator First() const;   // NOLINT(*-explicit-*)
    operator Second() const;  // NOLINT(*-explicit-*)
  };
};
template <class Only>
struct Offer<Only, Only> {
  using First = Only;
  using Second = Only;
  using Either = Only;
};

/// Whether `{}` is accepted between two lists of arguments. It is by a parameter that takes a copy
/// or a const reference, and is not by a `T&` or an `auto&`.
template <class F, class... Before, class... After>
constexpr auto takes_braces(List<Before...> /*before*/, List<After...> /*after*/, int /*preferred*/)
    -> decltype(std::declval<const F&>()(std::declval<Before>()..., {}, std::declval<After>()...),
                true) {
  return true;
}
template <class F, class Before, class After>
constexpr bool takes_braces(Before /*before*/, After /*after*/, long /*otherwise*/) {
  return false;
}

template <class F, class... Before>
constexpr bool takes_a_copy(List<Before...> /*before*/, List<> /*rest*/) {
  return false;
}
template <class F, class... Before, class Next, class... After>
constexpr bool takes_a_copy(List<Before...> before, List<Next, After...> /*rest*/) {
  if constexpr (std::is_reference_v<Next>) {
    if (Impl::takes_braces<F>(before, List<After...>{}, 0)) return true;
  }
  return Impl::takes_a_copy<F>(List<Before..., Next>{}, List<After...>{});
}

template <class F, class Leading, class Indices, class... Offers>
struct Signature;

template <class F, class... Leading, std::size_t... I, class... Offers>
struct Signature<F, List<Leading...>, std::index_sequence<I...>, Offers...> {
  /// Whether result `Result` is passed in its second form. The uniform cases come first, because
  /// a generic lambda does not survive being tried with `Either`.
  template <std::size_t Result>
  static constexpr bool takes_second() {
    if constexpr (is_valid<FunctorCall, F, Leading..., typename Offers::First...>) {
      return false;
    } else if constexpr (is_valid<FunctorCall, F, Leading..., typename Offers::Second...>) {
      return true;
    } else {
      return !is_valid<
          FunctorCall, F, Leading...,
          std::conditional_t<I == Result, typename Offers::First, typename Offers::Either>...>;
    }
  }

  template <std::size_t Result>
  static constexpr bool second = takes_second<Result>();

  template <class... Arguments>
  static constexpr bool check(List<Arguments...> /*arguments*/) {
    constexpr bool callable = is_valid<FunctorCall, F, Leading..., Arguments...>;
    static_assert(callable,
                  "ReduceX::parallel_reduce: the functor has the wrong signature. It must be const "
                  "and take the work tag, if any; the indices or team member; then one reference "
                  "for each result. For ExactSum<T> that is T& or Superaccumulator<T>&");
    if constexpr (callable) {
      static_assert(!Impl::takes_a_copy<F>(List<Leading...>{}, List<Arguments...>{}),
                    "ReduceX::parallel_reduce: the functor takes a result by value or by const "
                    "reference, so what it adds would be lost");
    }
    return callable;
  }

  static constexpr bool is_valid_call =
      check(List<std::conditional_t<takes_second<I>(), typename Offers::Second,
                                    typename Offers::First>...>{});
};

}  // namespace ReduceX::Impl
