#pragma once

#include <ReduceX/exact/FloatFormat.hpp>

namespace ReduceX::Impl {

inline constexpr int word_bits = 52;   // FixedPoint's radix, which leaves 11 bits for carries.
inline constexpr int digit_bits = 32;  // The engines' radix: the widest native shared atomic.

/// The fixed-point range that holds every sum of products of `Factors` values of type T.
/// A position is a bit's number in that range.
template <class T, int Factors = 1>
struct Span {
  using Scalar = T;
  using Format = FloatFormat<T>;

  static constexpr int unit_exponent = Factors * Format::unit_exponent;
  /// Added to a T's own position, this gives its position here.
  static constexpr int term_offset = Format::unit_exponent - unit_exponent;
  static constexpr int term_bits = Factors * int{Format::special_exponent + Format::precision};

  /// The word above the largest term takes carries: room for more than 2^80 of the largest terms.
  static constexpr int words = (term_bits + word_bits - 1) / word_bits + 1;
  /// Enough that any word, shifted to its position, falls on three digits that exist.
  static constexpr int digits = (words - 1) * word_bits / digit_bits + 3;
  /// An engine's form of a sum: the digits, then a count for each kind of special term.
  static constexpr int rows = digits + int{special_kinds};
};

/// A 64-bit magnitude at some position, cut at the digits' borders.
struct Digits {
  unsigned row;  ///< The row of `low`.
  std::uint32_t low, middle, high;

  REDUCEX_IMPL_FORCEINLINE Digits(std::uint64_t magnitude, unsigned position)
      : row(position / digit_bits),
        low(static_cast<std::uint32_t>(magnitude) << position % digit_bits),
        middle(static_cast<std::uint32_t>(magnitude << position % digit_bits >> digit_bits)),
        high(static_cast<std::uint32_t>(magnitude >> digit_bits << position % digit_bits >>
                                        digit_bits)) {}
};

}  // namespace ReduceX::Impl
