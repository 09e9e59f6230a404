#pragma once

#include <ReduceX/exact/Product.hpp>

namespace ReduceX::Impl {

inline constexpr int word_bits = 52;   // FixedPoint's radix, which leaves 11 bits for carries.
inline constexpr int digit_bits = 32;  // The engines' radix: the widest native shared atomic.

/// The fixed-point range that holds every sum of values of type T, or with `Degree` 2, of their
/// products. A position is a bit's number in that range.
template <class T, int Degree = 1>
struct Span {
  using Scalar = T;
  using Format = FloatFormat<T>;
  static constexpr bool of_products = Degree == 2;
  /// One term, as numbers and as bits.
  using Value = std::conditional_t<of_products, Factors<T>, T>;
  using Term =
      std::conditional_t<of_products, Factors<typename Format::Bits>, typename Format::Bits>;

  static constexpr int unit_exponent = Degree * Format::unit_exponent;
  static constexpr int term_bits = Degree * int{Format::special_exponent + Format::precision};

  /// The word above the largest term takes carries: room for more than 2^64 of the largest terms.
  static constexpr int words = (term_bits + word_bits - 1) / word_bits + 1;
  /// Enough that any word, shifted to its position, falls on three digits that exist.
  static constexpr int digits = (words - 1) * word_bits / digit_bits + 3;
  /// An engine's form of a sum: the digits, then a count for each kind of special term.
  static constexpr int rows = digits + int{special_kinds};
};

/// The upper half of (high, low) after a shift left by `shift` modulo 32.
REDUCEX_IMPL_FORCEINLINE std::uint32_t shift_in(std::uint32_t high, std::uint32_t low,
                                                unsigned shift) {
#if REDUCEX_IMPL_DEVICE_PASS
  return __funnelshift_l(low, high, shift);
#else
  return static_cast<std::uint32_t>(
      (std::uint64_t{high} << digit_bits | low) << shift % digit_bits >> digit_bits);
#endif
}

/// A 64-bit magnitude at some position, cut at the digits' borders.
struct Digits {
  unsigned row;  ///< The row of `low`.
  std::uint32_t low, middle, high;

  REDUCEX_IMPL_FORCEINLINE Digits(std::uint64_t magnitude, unsigned position)
      : row(position / digit_bits),
        low(shift_in(static_cast<std::uint32_t>(magnitude), 0, position)),
        middle(shift_in(static_cast<std::uint32_t>(magnitude >> digit_bits),
                        static_cast<std::uint32_t>(magnitude), position)),
        high(shift_in(0, static_cast<std::uint32_t>(magnitude >> digit_bits), position)) {}
};

}  // namespace ReduceX::Impl
