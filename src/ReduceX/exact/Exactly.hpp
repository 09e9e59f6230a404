#pragma once

#include <ReduceX/exact/FloatFormat.hpp>

namespace ReduceX::Impl {

/// Whether every value of type U is also a value of type T.
template <class U, class T>
constexpr bool fits_in() {
  if constexpr (std::is_arithmetic_v<U> && std::is_arithmetic_v<T>) {
    return std::numeric_limits<U>::digits <= std::numeric_limits<T>::digits;
  } else {
    return std::is_same_v<U, T>;
  }
}

template <class U, class T>
inline constexpr bool fits = fits_in<U, T>();

/// `term` as a T, which must not round it.
template <class T, class U>
REDUCEX_IMPL_FORCEINLINE decltype(auto) exactly(const U& term) {
  static_assert(fits<U, T>,
                "ReduceX: the term of an exact sum of T is not a T or a narrower number, so "
                "converting it could round; convert it yourself or use a wider sum");
  if constexpr (std::is_same_v<U, T>) {
    return term;
  } else {
    if constexpr (std::is_same_v<U, float>) {
      // Under flush-to-zero the processor's conversion drops a subnormal. Its integer mantissa
      // converts safely, and is then scaled in the exponent field.
      using Narrow = FloatFormat<float>;
      using Wide = FloatFormat<double>;
      const auto bits = bit_cast<Narrow::Bits>(term);
      if (REDUCEX_IMPL_UNLIKELY(Narrow::exponent(bits) == 0 && !Narrow::is_zero(bits))) {
        const auto whole = bit_cast<Wide::Bits>(static_cast<double>(Narrow::mantissa(bits)));
        const auto scale = Wide::Bits{-1 - Narrow::unit_exponent} << Wide::fraction_bits;
        return bit_cast<T>((whole - scale) | (Narrow::negative(bits) ? Wide::sign_bit : 0));
      }
    }
    return static_cast<T>(term);
  }
}

}  // namespace ReduceX::Impl
