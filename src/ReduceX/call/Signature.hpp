#pragma once

// Works out from a functor's signature which form each exact result takes.

#include <ReduceX/call/Hooks.hpp>
#include <ReduceX/call/LostResult.hpp>
#include <ReduceX/reducer/ExactSum.hpp>

namespace ReduceX::Impl {

/// The argument types that a result offers, of which the functor gets the first that it takes.
/// While one result is being decided, each other is passed as `Either`, which fits all its types.
template <class FirstType, class SecondType = FirstType, class ThirdType = FirstType>
struct Offer {
  using First = FirstType;
  using Second = SecondType;
  using Third = ThirdType;
  struct Any {
    operator First() const;   // NOLINT(*-explicit-*)
    operator Second() const;  // NOLINT(*-explicit-*)
    operator Third() const;   // NOLINT(*-explicit-*)
  };
  using Either = std::conditional_t<std::is_same_v<First, Second>, First, Any>;
};

template <class T>
using ExactOffer = Offer<T&, Superaccumulator<T>&, ProductAccumulator<T>&>;

/// `Leading` lists the arguments before the results, and `Indices` numbers the results.
template <class F, class Leading, class Indices, class... Offers>
struct Signature;

template <class F, class... Leading, std::size_t... I, class... Offers>
struct Signature<F, List<Leading...>, std::index_sequence<I...>, Offers...> {
  template <std::size_t Result, class Argument>
  static constexpr bool takes =
      is_valid<FunctorCall, F, Leading...,
               std::conditional_t<I == Result, Argument, typename Offers::Either>...>;

  /// The uniform cases come first, as a generic lambda does not survive a try with `Either`.
  template <std::size_t Result, class Offered>
  static constexpr auto choose() {
    if constexpr (is_valid<FunctorCall, F, Leading..., typename Offers::First...>) {
      return Chosen<typename Offered::First>{};
    } else if constexpr (is_valid<FunctorCall, F, Leading..., typename Offers::Second...>) {
      return Chosen<typename Offered::Second>{};
    } else if constexpr (takes<Result, typename Offered::First>) {
      return Chosen<typename Offered::First>{};
    } else if constexpr (takes<Result, typename Offered::Second>) {
      return Chosen<typename Offered::Second>{};
    } else {
      return Chosen<typename Offered::Third>{};
    }
  }

  /// The type in which the functor gets result number `Result`, whose offer is `Offered`.
  template <std::size_t Result, class Offered>
  using Argument = typename decltype(choose<Result, Offered>())::type;

  template <class... Arguments>
  static constexpr bool check(List<Arguments...> /*arguments*/) {
    constexpr bool callable = is_valid<FunctorCall, F, Leading..., Arguments...>;
    static_assert(callable,
                  "ReduceX::parallel_reduce: the functor has the wrong signature. It must be const "
                  "and take the work tag, if any; the indices or team member; then one reference "
                  "for each result. For ExactSum<T> that is T&, Superaccumulator<T>& or "
                  "ProductAccumulator<T>&");
    if constexpr (callable) {
      static_assert(!Impl::takes_a_copy<F, List<Leading...>>(List<>{}, List<Arguments...>{}),
                    "ReduceX::parallel_reduce: the functor takes a result by value or by const "
                    "reference, so what it adds would be lost");
    }
    return callable;
  }

  static constexpr bool is_valid_call = check(List<Argument<I, Offers>...>{});
};

}  // namespace ReduceX::Impl
