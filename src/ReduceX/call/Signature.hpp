#pragma once

// Works out from a functor's signature which form each exact result takes.

#include <ReduceX/call/Hooks.hpp>
#include <ReduceX/reducer/ExactSum.hpp>

namespace ReduceX::Impl {

template <class F, class... Arguments>
using FunctorCall = decltype(std::declval<const F&>()(std::declval<Arguments>()...));

/// The argument types that a result offers, of which the functor gets the first that it takes.
template <class FirstType, class SecondType = FirstType, class ThirdType = FirstType>
struct Offer {
  using First = FirstType;
  using Second = SecondType;
  using Third = ThirdType;
  struct Either {
    operator First() const;   // NOLINT(*-explicit-*)
    operator Second() const;  // NOLINT(*-explicit-*)
    operator Third() const;   // NOLINT(*-explicit-*)
  };
};
template <class Only>
struct Offer<Only, Only, Only> {
  using First = Only;
  using Second = Only;
  using Third = Only;
  using Either = Only;
};

template <class T>
using ExactOffer = Offer<T&, Superaccumulator<T>&, ProductAccumulator<T>&>;

/// Whether `{}` is accepted between two lists of arguments. It is by a parameter that takes a copy
/// or a const reference, and is not by a `T&`. That tells nothing of templates or overloads.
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

/// F with one more overload, which is the better for a Rival that is not const. For the argument
/// that it takes as `const volatile`, a reference that can be written through is the better, so a
/// call is then ambiguous. Either way no body of F's is compiled, as a generic one would be.
template <class F, class... Parameters>
struct Rival : F {
  using F::operator();
  Nothing operator()(Parameters...);
};
template <class Callable, class... Arguments>
using MutableCall = decltype(std::declval<Callable&>()(std::declval<Arguments>()...));
template <class F>
using OnlyOverload = decltype(&F::operator());

template <class Index, class Argument>
using WithIndex = std::conditional_t<std::is_integral_v<std::decay_t<Argument>>, Index&, Argument>;

template <class F, class Result, class... Before, class... After>
constexpr bool rival_wins(List<Before...> /*before*/, List<After...> /*after*/) {
  using Unwritable = const volatile std::remove_reference_t<Result>&;
  return is_valid<MutableCall, Rival<F, Before..., Unwritable, After...>, Before..., Result,
                  After...>;
}

/// nvcc settles an ambiguous call for the overload that converts no index. So the Rival must win
/// with indices of each type, one of which F takes as they are.
template <class F, class Result, class Index, class... Leading, class... Before, class After>
constexpr bool rival_wins(List<Leading...> /*leading*/, List<Before...> /*before*/, After after) {
  return Impl::rival_wins<F, Result>(List<WithIndex<Index, Leading>..., Before...>{}, after);
}
template <class F, class Result, class Leading, class Before, class After, class... Indices>
constexpr bool rival_always_wins(List<Indices...> /*indices*/) {
  return (Impl::rival_wins<F, Result, Indices>(Leading{}, Before{}, After{}) && ...);
}
using IndexTypes = List<int, unsigned, long, unsigned long, long long, unsigned long long>;

/// Whether the functor gets a copy of the result between two lists of results, or cannot write it.
template <class F, class Result, class... Leading, class... Before, class... After>
constexpr bool loses(List<Leading...> /*leading*/, List<Before...> /*before*/,
                     List<After...> /*after*/) {
  using Value = std::remove_reference_t<Result>;
  if constexpr (std::is_reference_v<Result>) {
    if constexpr (is_valid<OnlyOverload, F> || !std::is_class_v<F> || std::is_final_v<F>) {
      return Impl::takes_braces<F>(List<Leading..., Before...>{}, List<After...>{}, 0);
    } else if constexpr (Impl::rival_always_wins<F, Result, List<Leading...>, List<Before...>,
                                                 List<After...>>(IndexTypes{})) {
      return is_valid<FunctorCall, F, Leading..., Before..., const Value&, After...>;
    }
  }
  return false;
}

template <class F, class Leading, class... Before>
constexpr bool takes_a_copy(List<Before...> /*before*/, List<> /*rest*/) {
  return false;
}
template <class F, class Leading, class... Before, class Next, class... After>
constexpr bool takes_a_copy(List<Before...> before, List<Next, After...> /*rest*/) {
  return Impl::loses<F, Next>(Leading{}, before, List<After...>{}) ||
         Impl::takes_a_copy<F, Leading>(List<Before..., Next>{}, List<After...>{});
}

template <class T>
struct Chosen {
  using type = T;
};

template <class F, class Leading, class Indices, class... Offers>
struct Signature;

template <class F, class... Leading, std::size_t... I, class... Offers>
struct Signature<F, List<Leading...>, std::index_sequence<I...>, Offers...> {
  template <std::size_t Result, class Argument>
  static constexpr bool takes =
      is_valid<FunctorCall, F, Leading...,
               std::conditional_t<I == Result, Argument, typename Offers::Either>...>;

  /// The uniform cases come first, because a generic lambda does not survive being tried with
  /// `Either`.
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
