#pragma once

#include <ReduceX/Macros.hpp>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace ReduceX::Impl {

template <class...>
struct List {};

/// A type, as a value.
template <class T>
struct Chosen {
  using type = T;
};

template <class...>
inline constexpr bool always_false = false;

template <class Reference>
using Plain = std::remove_cv_t<std::remove_reference_t<Reference>>;

template <class Void, template <class...> class Expression, class... Arguments>
inline constexpr bool detect = false;
template <template <class...> class Expression, class... Types>
inline constexpr bool detect<std::void_t<Expression<Types...>>, Expression, Types...> = true;
template <template <class...> class Expression, class... Arguments>
inline constexpr bool is_valid = detect<void, Expression, Arguments...>;
template <template <class...> class Of, class... Types>
struct Later : Chosen<Of<Types...>> {};
template <class Other, template <class...> class Of, class... Types>
using ValidOr =
    typename std::conditional_t<is_valid<Of, Types...>, Later<Of, Types...>, Chosen<Other>>::type;

constexpr std::size_t round_up(std::size_t size, std::size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

/// Returns the first item, and moves the others up. An index that a GPU's compiler cannot see would
/// move them all from registers to memory.
template <class T, std::size_t Count>
REDUCEX_IMPL_FORCEINLINE T shift_out(T (&items)[Count]) {
  const T first = items[0];
  for (std::size_t k = 1; k < Count; ++k) items[k - 1] = items[k];
  items[Count - 1] = T{};
  return first;
}

/// Reads a word that other threads may be changing.
template <class Word>
REDUCEX_IMPL_FORCEINLINE Word peek(const Word& word) {
  return *static_cast<const volatile Word*>(&word);
}

/// Spares nvcc the code for an atomic in any other kind of memory.
template <class T>
REDUCEX_IMPL_FORCEINLINE T* in_global(T* address) {
#if defined(__CUDA_ARCH__) && defined(__NVCC__)
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

template <std::size_t I>
struct At {
  static constexpr std::size_t value = I;
};

/// A member of a Tuple that takes no room.
struct Nothing {};
struct Ignore {
  template <class T>
  REDUCEX_IMPL_FORCEINLINE void operator()(const T& /*argument*/) const {}
};

template <std::size_t I, class T>
struct Leaf {
  T item;
  REDUCEX_IMPL_FORCEINLINE T& operator[](At<I> /*place*/) { return item; }
  REDUCEX_IMPL_FORCEINLINE const T& operator[](At<I> /*place*/) const { return item; }
};
template <std::size_t I>
struct Leaf<I, Nothing> {
  REDUCEX_IMPL_FORCEINLINE const Leaf& operator[](At<I> /*place*/) const { return *this; }
};

template <class Indices, class... T>
struct Leaves;
template <std::size_t... I, class... T>
struct Leaves<std::index_sequence<I...>, T...> : Leaf<I, T>... {
  using Leaf<I, T>::operator[]...;
};

/// An aggregate that device code can use, and whose bytes may be copied if its members' may.
/// `tuple[At<i>{}]` is member i.
template <class... T>
using Tuple = Leaves<std::index_sequence_for<T...>, T...>;

}  // namespace ReduceX::Impl
