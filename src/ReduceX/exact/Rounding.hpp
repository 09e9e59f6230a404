#pragma once

#include <ReduceX/exact/FixedPoint.hpp>

namespace ReduceX::Impl {

/// A sum as sign and magnitude: the one form that all equal sums share.
template <class Span>
class Settled {
 public:
  using Format = typename Span::Format;
  using Bits = typename Format::Bits;

  REDUCEX_IMPL_FUNCTION explicit Settled(const FixedPoint<Span>& sum) {
    m_magnitude.add(sum);
    m_negative = m_magnitude.settle();
  }

  /// The bits of the infinity or NaN that this sum is, or 0 if it is finite.
  REDUCEX_IMPL_FUNCTION Bits special() const {
    const unsigned kinds = m_magnitude.specials();
    if (kinds == 0) return 0;
    if (kinds == 1U << plus_infinity) return Format::infinity;
    if (kinds == 1U << minus_infinity) return Format::infinity | Format::sign_bit;
    return Format::quiet_nan;
  }

  /// The bits of the nearest value, ties to even.
  REDUCEX_IMPL_FUNCTION Bits round() const {
    if (special() != 0) return special();
    const int top = m_magnitude.high() - 1;
    if (top < 0) return 0;

    constexpr int subnormal_last = Span::term_offset + 1;
    const int width = top * word_bits + bit_width(word(top));
    const int last =
        width - Format::precision > subnormal_last ? width - Format::precision : subnormal_last;
    const Bits sign = m_negative ? Format::sign_bit : 0;
    if (last - subnormal_last >= int{Format::special_exponent} - 1) return sign | Format::infinity;

    // `window` is the mantissa followed by the bit that is worth half of its last place.
    const int i = (last - 1) / word_bits;
    const int shift = (last - 1) % word_bits;
    std::uint64_t window = word(i) >> shift | word(i + 1) << (word_bits - shift);
    if (2 * word_bits - shift < 64) window |= word(i + 2) << (2 * word_bits - shift);
    const bool below_half =
        m_magnitude.low() < i || (word(i) & ((std::uint64_t{1} << shift) - 1)) != 0;
    const bool up = (window & 1) != 0 && (below_half || (window & 2) != 0);

    // The hidden bit adds one to the exponent field, and so does a carry out of the mantissa.
    const Bits exponent = static_cast<Bits>(last - subnormal_last) << Format::fraction_bits;
    return sign | (exponent + static_cast<Bits>(window >> 1) + (up ? 1 : 0));
  }

  REDUCEX_IMPL_FUNCTION bool operator==(const Settled& other) const {
    if (special() != 0 || other.special() != 0) return special() == other.special();
    if (m_negative != other.m_negative) return false;
    for (int i = 0; i < Span::words; ++i) {
      if (word(i) != other.word(i)) return false;
    }
    return true;
  }

 private:
  REDUCEX_IMPL_FORCEINLINE std::uint64_t word(int i) const {
    return static_cast<std::uint64_t>(m_magnitude.word(i));
  }

  FixedPoint<Span> m_magnitude;
  bool m_negative;
};

template <class Span>
REDUCEX_IMPL_FUNCTION typename Span::Scalar round_sum(const FixedPoint<Span>& sum) {
  return bit_cast<typename Span::Scalar>(Settled<Span>(sum).round());
}

}  // namespace ReduceX::Impl
