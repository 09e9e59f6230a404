#pragma once

#include <ReduceX/engine/parts/Tuple.hpp>
#include <new>

namespace ReduceX::Impl {

template <class Void, template <class...> class Expression, class... Arguments>
inline constexpr bool detect = false;
template <template <class...> class Expression, class... Arguments>
inline constexpr bool detect<std::void_t<Expression<Arguments...>>, Expression, Arguments...> =
    true;
template <template <class...> class Expression, class... Arguments>
inline constexpr bool is_valid = detect<void, Expression, Arguments...>;

template <class Owner, class... A>
using InitCall = decltype(std::declval<const Owner&>().init(std::declval<A>()...));
template <class Owner, class... A>
using JoinCall = decltype(std::declval<const Owner&>().join(std::declval<A>()...));
template <class Owner, class... A>
using FinalCall = decltype(std::declval<const Owner&>().final(std::declval<A>()...));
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
  using Target = std::conditional_t<is_array, Element*, Element&>;
  using Source = std::conditional_t<is_array, const Element*, const Element&>;

  static constexpr bool has_init = is_valid<InitCall, Owner, Tag..., Target>;
  static constexpr bool has_join = is_valid<JoinCall, Owner, Tag..., Target, Source>;
  static constexpr bool has_final = is_valid<FinalCall, Owner, Tag..., Target>;

  REDUCEX_IMPL_FORCEINLINE static void init([[maybe_unused]] const Owner& owner, Target value) {
    if constexpr (has_init) {
      owner.init(Tag{}..., value);
    } else if constexpr (is_array) {
      for (std::size_t i = 0; i < count(owner); ++i) new (value + i) Element();
    } else {
      new (&value) Element();
    }
  }

  REDUCEX_IMPL_FORCEINLINE static void join([[maybe_unused]] const Owner& owner, Target value,
                                            Source other) {
    if constexpr (has_join) {
      owner.join(Tag{}..., value, other);
    } else if constexpr (is_array) {
      for (std::size_t i = 0; i < count(owner); ++i) value[i] += other[i];
    } else {
      value += other;
    }
  }

  REDUCEX_IMPL_FORCEINLINE static void final([[maybe_unused]] const Owner& owner,
                                             [[maybe_unused]] Target value) {
    if constexpr (has_final) owner.final(Tag{}..., value);
  }

  REDUCEX_IMPL_FORCEINLINE static std::size_t count([[maybe_unused]] const Owner& owner) {
    if constexpr (is_array) {
      return static_cast<std::size_t>(owner.value_count);
    } else {
      return 1;
    }
  }
};

}  // namespace ReduceX::Impl
