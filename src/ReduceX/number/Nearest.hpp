#pragma once

// The one rounding of integers.

#include <ReduceX/number/FloatFormat.hpp>

namespace ReduceX::Impl {

/// `value` / 2^bits, to nearest with ties to even. `bits` is positive.
REDUCEX_IMPL_FORCEINLINE std::uint64_t round_off(std::uint64_t value, int bits) {
  if (bits > 64) return 0;
  const std::uint64_t halves = value >> (bits - 1);
  const bool above_tie = halves << (bits - 1) != value;
  return (halves >> 1) + (halves & (halves >> 1 | (above_tie ? 1 : 0)) & 1);
}

/// The bits of the positive T nearest to `leading` * 2^exponent, ties to even. `leading` has more
/// bits than T's precision and one more; its lowest is set if any was cut off below it.
template <class T>
REDUCEX_IMPL_FUNCTION typename FloatFormat<T>::Bits nearest(std::uint64_t leading, int exponent) {
  using Format = FloatFormat<T>;
  using Bits = typename Format::Bits;
  const int lowest = exponent - Format::unit_exponent;
  const int normal_last = lowest + bit_width(leading) - Format::precision;
  const int last = normal_last > 1 ? normal_last : 1;
  if (last >= int{Format::special_exponent}) return Format::infinity;
  // The hidden bit adds one to the exponent field, and so does a carry out of the mantissa.
  return (static_cast<Bits>(last - 1) << Format::fraction_bits) +
         static_cast<Bits>(round_off(leading, last - lowest));
}

/// The bits of plus or minus magnitude * 2^exponent, which has no more bits than a double holds.
REDUCEX_IMPL_FORCEINLINE std::uint64_t double_bits(bool negative, std::uint64_t magnitude,
                                                   int exponent) {
  if (magnitude == 0) return 0;
  const int spare = 64 - bit_width(magnitude);
  return (negative ? Binary64::sign_bit : 0) |
         nearest<double>(magnitude << spare, exponent - spare);
}

}  // namespace ReduceX::Impl
