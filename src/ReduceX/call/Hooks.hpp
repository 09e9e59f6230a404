#pragma once

#include <ReduceX/Meta.hpp>
#include <ReduceX/kokkos/Compatibility.hpp>
#include <new>

namespace ReduceX::Impl {

/// `matches` takes what can be a hook of Owner with just these parameters, as in Kokkos. A member
/// that a call could reach by converting its arguments, such as `init(int)`, is no hook.
template <class Owner, class... Parameters>
struct Prototype {
  static void matches(void (Owner::*)(Parameters...) const);
  static void matches(void (*)(Parameters...));
};

template <class Owner, class... P>
using InitHook = decltype(Prototype<Owner, P...>::matches(&Owner::init));
template <class Owner, class... P>
using JoinHook = decltype(Prototype<Owner, P...>::matches(&Owner::join));
template <class Owner, class... P>
using FinalHook = decltype(Prototype<Owner, P...>::matches(&Owner::final));
template <class Owner, class... A>
using JoinCall = decltype(std::declval<const Owner&>().join(std::declval<A>()...));
template <class Owner>
using ValueTypeOf = typename Owner::value_type;
template <class Owner>
using ValueCountOf = decltype(std::declval<const Owner&>().value_count);

/// The `init`, `join` and `final` of a reducer or functor, with Kokkos's defaults for those that it
/// lacks. V is a value, or `T[]` for `count` of them. A functor's hooks take the policy's work tag.
template <class Owner, class V, class... Tag>
struct Hooks {
  static constexpr bool is_array = std::is_array_v<V>;
  using Element = std::remove_extent_t<V>;
  template <class Qualified>
  using Passed = std::conditional_t<is_array, Qualified*, Qualified&>;
  using Target = Passed<Element>;
  using Source = Passed<const Element>;

  template <template <class...> class Hook, class... Values>
  static constexpr bool has_plain = is_valid<Hook, Owner, Tag..., Passed<Values>...> ||
                                    is_valid<Hook, Owner, const Tag&..., Passed<Values>...>;
  template <template <class...> class Hook, class... Values>
  static constexpr bool has =
      has_plain<Hook, Values...> || (hooks_may_be_volatile && has_plain<Hook, volatile Values...>);

  static constexpr bool has_init = has<InitHook, Element>;
  static constexpr bool has_final = has<FinalHook, Element>;
  // A reducer has no default join. A volatile one is never passed over: Kokkos 4 refuses it.
  static constexpr bool has_join =
      has_plain<JoinHook, Element, const Element> ||
      has_plain<JoinHook, volatile Element, const volatile Element> ||
      (Kokkos::is_reducer<Owner>::value && is_valid<JoinCall, Owner, Target, Source>);

  REDUCEX_IMPL_FORCEINLINE static void init(const Owner& owner, Target value) {
    if constexpr (has_init) {
      owner.init(Tag{}..., value);
    } else if constexpr (is_array) {
      for (std::size_t i = 0; i < count(owner); ++i) new (value + i) Element();
    } else {
      new (&value) Element();
    }
  }

  REDUCEX_IMPL_FORCEINLINE static void join(const Owner& owner, Target value, Source other) {
    if constexpr (has_join) {
      owner.join(Tag{}..., value, other);
    } else if constexpr (is_array) {
      for (std::size_t i = 0; i < count(owner); ++i) value[i] += other[i];
    } else {
      value += other;
    }
  }

  REDUCEX_IMPL_FORCEINLINE static void final(const Owner& owner, [[maybe_unused]] Target value) {
    if constexpr (has_final) owner.final(Tag{}..., value);
  }

  REDUCEX_IMPL_FORCEINLINE static std::size_t count(const Owner& owner) {
    if constexpr (is_array) {
      return static_cast<std::size_t>(owner.value_count);
    } else {
      return 1;
    }
  }
};

}  // namespace ReduceX::Impl
