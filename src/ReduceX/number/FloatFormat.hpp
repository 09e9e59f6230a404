#pragma once

// Assumes IEEE 754 binary32 and binary64, and an arithmetic right shift of negative integers.

#include <ReduceX/Meta.hpp>
#include <cstdint>
#include <cstring>
#include <limits>

namespace ReduceX::Impl {

template <class T>
inline constexpr bool is_ieee_scalar = std::is_same_v<T, float> || std::is_same_v<T, double>;

REDUCEX_IMPL_FORCEINLINE void copy_bytes(void* to, const void* from, std::size_t bytes) {
#ifdef __HIP__  // Its memcpy is a loop over bytes, which the compiler would have to undo each time.
  __builtin_memcpy(to, from, bytes);
#else
  memcpy(to, from, bytes);
#endif
}

// By value: through a reference to global memory, nvcc would load a byte at a time.
template <class To, class From>
REDUCEX_IMPL_FORCEINLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  copy_bytes(&to, &from, sizeof to);
  return to;
}

/// The number of bits needed to write a nonzero value.
REDUCEX_IMPL_FORCEINLINE int bit_width(std::uint64_t value) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(static_cast<long long>(value));
#else
  return 64 - __builtin_clzll(value);
#endif
}

template <class T>
REDUCEX_IMPL_FORCEINLINE constexpr T larger(T a, T b) {
  return a > b ? a : b;
}

/// The kinds of term that are not finite. A sum keeps the set of kinds that it has met.
enum Special : unsigned { not_a_number, plus_infinity, minus_infinity, special_kinds };

/// The set of kinds that a sum's negative has met.
REDUCEX_IMPL_FORCEINLINE unsigned negated_specials(unsigned kinds) {
  return (kinds & 1U << not_a_number) | (kinds >> plus_infinity & 1U) << minus_infinity |
         (kinds >> minus_infinity & 1U) << plus_infinity;
}

/// A finite value is mantissa(bits) * 2^(position(bits) + unit_exponent).
template <class T>
struct FloatFormat {
  static_assert(std::numeric_limits<T>::is_iec559);
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

  static constexpr int width = 8 * sizeof(T);
  static constexpr int precision = std::numeric_limits<T>::digits;
  static constexpr int fraction_bits = precision - 1;
  static constexpr unsigned special_exponent = (1U << (width - precision)) - 1;
  // One below the smallest subnormal, so that a normal number's position is its exponent field.
  static constexpr int unit_exponent = std::numeric_limits<T>::min_exponent - precision - 1;

  static constexpr Bits sign_bit = Bits{1} << (width - 1);
  static constexpr Bits hidden_bit = Bits{1} << fraction_bits;
  static constexpr Bits fraction_mask = hidden_bit - 1;
  static constexpr Bits infinity = Bits{special_exponent} << fraction_bits;
  static constexpr Bits quiet_nan = infinity | hidden_bit >> 1;
  static constexpr Bits one = Bits{special_exponent / 2} << fraction_bits;

  REDUCEX_IMPL_FORCEINLINE static bool negative(Bits bits) { return bits >> (width - 1) != 0; }
  REDUCEX_IMPL_FORCEINLINE static bool is_zero(Bits bits) { return (bits & ~sign_bit) == 0; }
  REDUCEX_IMPL_FORCEINLINE static bool is_nan(Bits bits) { return (bits & ~sign_bit) > infinity; }
  REDUCEX_IMPL_FORCEINLINE static unsigned exponent(Bits bits) {
    return top(bits) >> top_fraction_bits;
  }
  REDUCEX_IMPL_FORCEINLINE static bool is_special(Bits bits) {
    return exponent(bits) == special_exponent;
  }
  REDUCEX_IMPL_FORCEINLINE static unsigned position(Bits bits) {
    return position_field(bits) >> top_fraction_bits;
  }
  REDUCEX_IMPL_FORCEINLINE static Bits mantissa(Bits bits) {
    // This leaves 1 in a normal number's exponent field, and 0 in a subnormal's.
    const std::uint32_t high = top(bits) - position_field(bits) + top_hidden_bit;
    return static_cast<Bits>(Bits{high} << (width - 32)) | (bits & ((Bits{1} << (width - 32)) - 1));
  }
  REDUCEX_IMPL_FORCEINLINE static Special special_kind(Bits bits) {
    if (is_nan(bits)) return not_a_number;
    return negative(bits) ? minus_infinity : plus_infinity;
  }
  /// Adding and subtracting this rounds a smaller value to a multiple of its last bit.
  REDUCEX_IMPL_FORCEINLINE static Bits one_and_a_half(Bits exponent) {
    return exponent << fraction_bits | hidden_bit / 2;
  }

  /// The sum of terms of a set of kinds, or 0 if the set is empty.
  REDUCEX_IMPL_FORCEINLINE static Bits special_sum(unsigned kinds) {
    if (kinds == 1U << plus_infinity) return infinity;
    if (kinds == 1U << minus_infinity) return infinity | sign_bit;
    return kinds == 0 ? 0 : quiet_nan;
  }

 private:
  // GPUs have 32-bit registers, so decoding works on the top 32 bits, without the sign.
  static constexpr int top_fraction_bits = fraction_bits - (width - 32);
  static constexpr std::uint32_t top_hidden_bit = 1U << top_fraction_bits;
  REDUCEX_IMPL_FORCEINLINE static std::uint32_t top(Bits bits) {
    return static_cast<std::uint32_t>(bits >> (width - 32)) & 0x7fffffffU;
  }
  REDUCEX_IMPL_FORCEINLINE static std::uint32_t position_field(Bits bits) {
    return larger(top(bits) & ~(top_hidden_bit - 1), top_hidden_bit);
  }
};

using Binary64 = FloatFormat<double>;

/// Whether a double lies among the normal floats, below their top binade. Any other conversion may
/// flush a subnormal, or under fast math take no result for infinite.
REDUCEX_IMPL_FORCEINLINE bool is_normal_float(std::uint64_t bits) {
  constexpr unsigned most = FloatFormat<float>::special_exponent / 2;
  return Binary64::exponent(bits) - (Binary64::special_exponent / 2 - most + 1) < 2 * most - 1;
}

}  // namespace ReduceX::Impl
