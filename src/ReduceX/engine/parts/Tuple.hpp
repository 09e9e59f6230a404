#pragma once

#include <ReduceX/Macros.hpp>
#include <cstddef>
#include <utility>

namespace ReduceX::Impl {

template <class...>
struct List {};

template <std::size_t I>
using Index = std::integral_constant<std::size_t, I>;

/// A member of a Tuple that takes no room.
struct Nothing {};

template <std::size_t I, class T>
struct Leaf {
  T item;
};
template <std::size_t I>
struct Leaf<I, Nothing> {};

template <class Indices, class... T>
struct Leaves;
template <std::size_t... I, class... T>
struct Leaves<std::index_sequence<I...>, T...> : Leaf<I, T>... {};

/// An aggregate that device code can use, and whose bytes may be copied if its members' may.
template <class... T>
using Tuple = Leaves<std::index_sequence_for<T...>, T...>;

template <std::size_t I, class T>
REDUCEX_IMPL_FORCEINLINE auto& get(Leaf<I, T>& leaf) {
  if constexpr (std::is_same_v<T, Nothing>) {
    return leaf;
  } else {
    return leaf.item;
  }
}

template <std::size_t I, class T>
REDUCEX_IMPL_FORCEINLINE const auto& get(const Leaf<I, T>& leaf) {
  return Impl::get<I>(const_cast<Leaf<I, T>&>(leaf));
}

}  // namespace ReduceX::Impl
