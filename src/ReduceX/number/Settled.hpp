#pragma once

#include <ReduceX/number/FixedPoint.hpp>

namespace ReduceX::Impl {

/// A sum as sign and magnitude: the one form that all equal sums share.
template <class Fixed>
class Settled {
 public:
  using Format = typename Fixed::Format;
  using Bits = typename Format::Bits;

  REDUCEX_IMPL_FUNCTION explicit Settled(const FixedPoint<Fixed>& sum) {
    m_magnitude.assign(sum);
    m_negative = m_magnitude.settle();
  }

  /// The bits of the infinity or NaN that this sum is, or 0 if it is finite.
  REDUCEX_IMPL_FUNCTION Bits special() const { return Format::special_sum(m_magnitude.specials()); }

  REDUCEX_IMPL_FUNCTION bool negative() const { return m_negative; }
  /// The number of bits of a finite sum's magnitude.
  REDUCEX_IMPL_FUNCTION int width() const {
    const int top = m_magnitude.high() - 1;
    return top < 0 ? 0 : top * word_bits + bit_width(word(top));
  }

  /// The magnitude's 64 bits from `position` up. The position may be as low as -128.
  REDUCEX_IMPL_FUNCTION std::uint64_t bits_from(int position) const {
    const int i = (position + 3 * word_bits) / word_bits - 3;
    const int shift = position - i * word_bits;
    const std::uint64_t bits = word(i) >> shift | word(i + 1) << (word_bits - shift);
    return 2 * word_bits - shift < 64 ? bits | word(i + 2) << (2 * word_bits - shift) : bits;
  }

  /// The position of the lowest bit that is set, in a magnitude that is not zero.
  REDUCEX_IMPL_FUNCTION int lowest_bit() const {
    const std::uint64_t lowest = word(m_magnitude.low());
    return m_magnitude.low() * word_bits + bit_width(lowest & (0 - lowest)) - 1;
  }

  /// The bits of the value nearest to the square root.
  REDUCEX_IMPL_FUNCTION Bits round_sqrt() const {
    static_assert(Fixed::unit_exponent % 2 == 0);
    if (special() != 0) return special() == Format::infinity ? special() : Format::quiet_nan;
    if (m_negative) return Format::quiet_nan;
    if (width() == 0) return 0;

    // Longhand: two bits of the sum give one of the root, and rest <= 2 * root throughout.
    constexpr int root_bits = Format::precision + 2;
    int cut = width() + width() % 2;
    std::uint64_t root = 0;
    std::uint64_t rest = 0;
    std::uint64_t next = 0;
    REDUCEX_IMPL_NO_UNROLL
    for (int bit = 0; bit < root_bits; ++bit, cut -= 2, next <<= 2) {
      if (bit % 32 == 0) next = bits_from(cut - 64);
      rest = rest << 2 | next >> 62;
      const std::uint64_t step = 4 * root + 1;
      root = 2 * root + (rest >= step ? 1 : 0);
      rest -= rest >= step ? step : 0;
    }
    const bool inexact = rest != 0 || lowest_bit() < cut;
    return nearest<typename Fixed::Scalar>(root | (inexact ? 1 : 0),
                                           (cut + Fixed::unit_exponent) / 2);
  }

  REDUCEX_IMPL_FUNCTION bool operator==(const Settled& other) const {
    if (special() != 0 || other.special() != 0) return special() == other.special();
    if (m_negative != other.m_negative) return false;
    for (int i = 0; i < Fixed::words; ++i) {
      if (word(i) != other.word(i)) return false;
    }
    return true;
  }

 private:
  REDUCEX_IMPL_FORCEINLINE std::uint64_t word(int i) const {
    return static_cast<std::uint64_t>(m_magnitude.word(i));
  }

  FixedPoint<Fixed> m_magnitude;
  bool m_negative;
};

template <class Fixed>
REDUCEX_IMPL_FUNCTION typename Fixed::Scalar round_sqrt(const FixedPoint<Fixed>& sum) {
  return bit_cast<typename Fixed::Scalar>(Settled<Fixed>(sum).round_sqrt());
}

}  // namespace ReduceX::Impl
