#pragma once

// Which types may be a term of an exact sum of T, and their conversion.

#include <ReduceX/Meta.hpp>
#include <ReduceX/number/FloatFormat.hpp>

namespace ReduceX::Impl {

template <class U>
using Plus = std::remove_cv_t<decltype(+std::declval<const U&>())>;
template <class U>
using Promoted = std::enable_if_t<std::is_arithmetic_v<Plus<U>>, Plus<U>>;

template <class U>
constexpr auto find_number() {
  if constexpr (std::is_enum_v<U>) {
    return std::underlying_type<U>{};
  } else if constexpr (std::is_integral_v<U>) {
    return std::remove_cv<U>{};
  } else if constexpr (sizeof(U) == 2 && !std::is_integral_v<ValidOr<void, Promoted, U>> &&
                       std::is_constructible_v<U, float> && std::is_constructible_v<float, U>) {
    return std::remove_cv<float>{};  // It holds every 16-bit floating-point format.
  } else {
    return Chosen<ValidOr<void, Promoted, U>>{};
  }
}

/// The arithmetic type that holds the value of a U: of an enumeration, a half-precision number or
/// a proxy such as an atomic View's element. It is void if U is no number.
template <class U>
using NumberOf = typename decltype(Impl::find_number<std::remove_cv_t<U>>())::type;

/// The limits of some extended types, such as __float128, are all zero, and prove nothing.
template <class U, class T>
constexpr bool number_fits() {
  if constexpr (std::is_void_v<U>) {
    return false;
  } else {
    using From = std::numeric_limits<U>;
    using To = std::numeric_limits<T>;
    return From::is_specialized && From::digits <= To::digits &&
           From::max_exponent <= To::max_exponent && From::min_exponent >= To::min_exponent;
  }
}

/// `lossless` tells whether every value of type U is also a T. If so, `apply` converts one.
template <class U, class T, class = void>
struct Widening {
  static constexpr bool lossless = false;
};

template <class U, class T>
struct Widening<U, T, std::enable_if_t<is_ieee_scalar<T>>> {
  static constexpr bool lossless = number_fits<NumberOf<U>, T>();

  template <class Qualified>
  REDUCEX_IMPL_FORCEINLINE static T apply(const Qualified& term) {
    const auto number = static_cast<NumberOf<U>>(term);
    if constexpr (std::is_same_v<NumberOf<U>, float> && std::is_same_v<T, double>) {
      // Under flush-to-zero the processor's conversion drops a subnormal. Its integer mantissa
      // converts safely, and is then scaled in the exponent field.
      using Narrow = FloatFormat<float>;
      const auto bits = bit_cast<Narrow::Bits>(number);
      if (REDUCEX_IMPL_UNLIKELY(Narrow::exponent(bits) == 0 && !Narrow::is_zero(bits))) {
        const auto whole = bit_cast<Binary64::Bits>(static_cast<double>(Narrow::mantissa(bits)));
        const auto scale = Binary64::Bits{-1 - Narrow::unit_exponent} << Binary64::fraction_bits;
        return bit_cast<T>((whole - scale) | (Narrow::negative(bits) ? Binary64::sign_bit : 0));
      }
    }
    return static_cast<T>(number);
  }
};

template <class U, class T>
inline constexpr bool fits =
    std::is_same_v<std::remove_cv_t<U>, T> || Widening<std::remove_cv_t<U>, T>::lossless;

/// `term` as a T, which must not round it.
template <class T, class U>
REDUCEX_IMPL_FORCEINLINE decltype(auto) exactly(const U& term) {
  static_assert(fits<U, T>,
                "ReduceX: the term of an exact sum of T is not a T or a narrower number, so "
                "converting it could round; convert it yourself or use a wider sum");
  if constexpr (std::is_same_v<U, T>) {
    return term;
  } else if constexpr (fits<U, T>) {
    return Widening<std::remove_cv_t<U>, T>::apply(term);
  } else {
    return T{};
  }
}

}  // namespace ReduceX::Impl
