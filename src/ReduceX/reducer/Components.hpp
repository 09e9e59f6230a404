#pragma once

#include <ReduceX/number/FloatFormat.hpp>
#include <utility>

namespace ReduceX {

/// Specialise this to say that struct S is nothing but so many floats or doubles:
/// `template <> struct ReduceX::Components<S>` has the two members that these have.
template <class S>
struct Components {};

template <>
struct Components<float> {
  using scalar = float;
  static constexpr int count = 1;
};

template <>
struct Components<double> {
  using scalar = double;
  static constexpr int count = 1;
};

namespace Impl {

inline constexpr int max_components = 256;

template <class T, class = void>
inline constexpr bool has_components = false;
template <class T>
inline constexpr bool
    has_components<T, std::void_t<typename Components<T>::scalar, decltype(Components<T>::count)>> =
        true;

/// 2 for complex numbers and arrays of them.
template <class T>
inline constexpr int scalars_of_number = 1;

/// The components of N values of type T; none if T has none.
template <class T, int N, bool = has_components<T>>
struct RepeatedComponents {};
template <class T, int N>
struct RepeatedComponents<T, N, true> {
  using scalar = typename Components<T>::scalar;
  static constexpr int count = N * Components<T>::count;
};

/// Converts to `Only`, or with void, to any number.
template <class Only>
struct Probe {
  template <class U>
  static constexpr bool fits =
      std::is_void_v<Only> ? std::is_arithmetic_v<U> : std::is_same_v<U, Only>;
  template <class U, class = std::enable_if_t<fits<U>>>
  operator U() const;  // NOLINT(*-explicit-*)
};

template <class T, class Only, class Indices, class = void>
inline constexpr bool takes_numbers = false;
template <class T, class Only, std::size_t... I>
inline constexpr bool takes_numbers<T, Only, std::index_sequence<I...>,
                                    decltype(void(T{(void(I), Probe<Only>{})...}))> = true;

/// Whether a plain struct shows a member that is a number, but not a Scalar.
template <class T, class Scalar, int Count>
constexpr bool has_other_numbers() {
  if constexpr (std::is_aggregate_v<T> && Count >= 1 && Count <= max_components) {
    using Each = std::make_index_sequence<Count>;
    return takes_numbers<T, void, Each> && !takes_numbers<T, Scalar, Each>;
  } else {
    return false;
  }
}

/// `Components<T>`, checked, and the access to them.
template <class T>
struct ComponentsOf {
  static_assert(has_components<T>,
                "ReduceX: an exact sum takes float, double, Kokkos::complex, Kokkos::Array, or a "
                "struct for which ReduceX::Components is specialised");
  using Traits = Components<std::conditional_t<has_components<T>, T, double>>;
  using Scalar = typename Traits::scalar;
  static constexpr int count = Traits::count;

  static_assert(is_ieee_scalar<Scalar>, "ReduceX::Components<S>::scalar must be float or double");
  static_assert(count >= 1 && count <= max_components,
                "ReduceX::Components<S>::count must be from 1 to 256");
  static_assert(!has_components<T> || sizeof(T) == count * sizeof(Scalar),
                "ReduceX::Components<S> does not fit its struct: sizeof(S) must be count * "
                "sizeof(scalar), with no other members and no padding");
  static_assert(!has_components<T> || !has_other_numbers<T, Scalar, count>(),
                "ReduceX::Components<S>: every member of S must be of the type `scalar`; give a "
                "counter a result of its own");

  REDUCEX_IMPL_FORCEINLINE static Scalar get(const T& value, int component) {
    if constexpr (is_ieee_scalar<T>) {
      return value;
    } else {
      return reinterpret_cast<const Scalar*>(&value)[component];
    }
  }

  REDUCEX_IMPL_FORCEINLINE static void set(T& value, int component, Scalar scalar) {
    if constexpr (is_ieee_scalar<T>) {
      value = scalar;
    } else {
      reinterpret_cast<Scalar*>(&value)[component] = scalar;
    }
  }
};

}  // namespace Impl
}  // namespace ReduceX
