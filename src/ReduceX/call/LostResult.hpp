#pragma once

// Tells whether a functor takes a result by value or by const reference, so that what it adds is
// lost. `takes_a_copy` asks `loses` of each result in turn, and that has two tests:
// - A functor with one call operator loses a result if it accepts `{}` in that place.
// - That tells nothing of templates and overloads, so those are raced with a Rival.

#include <ReduceX/Meta.hpp>

namespace ReduceX::Impl {

template <class F, class... Arguments>
using FunctorCall = decltype(std::declval<const F&>()(std::declval<Arguments>()...));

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

}  // namespace ReduceX::Impl
