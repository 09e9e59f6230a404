#pragma once

#include <ReduceX/number/Estimate.hpp>
#include <ReduceX/number/Piece.hpp>

namespace ReduceX::Impl {

/// value * 2^exponent, which has no more bits than a double. A multiplication might flush that.
REDUCEX_IMPL_FORCEINLINE Strict exact_ldexp(std::int64_t value, int exponent) {
  return Strict::from_bits(
      Strict::hide(double_bits(value < 0, Piece::of(value, 0).magnitude, exponent)));
}

/// The leading bits of a sum, which is all that rounding needs. It takes the sum's words, in radix
/// 2^Bits, from the lowest up, in a few registers.
///
/// The words are carried into digits of either sign, so the last that is not zero has the sum's
/// sign and about its size. All below that digit is kept as a fraction of one, of 62 bits. The
/// fraction is rounded to odd: if a bit was cut off, its last is set, so no tie is hidden or made.
template <class Fixed, int Bits = word_bits>
class Leading {
  using Format = typename Fixed::Format;

 public:
  unsigned specials = 0;

  /// Adds word * 2^(Bits i), where i is above that of any earlier call, and |word| <= 2^62.
  REDUCEX_IMPL_FORCEINLINE void add(int i, std::int64_t word) {
    if (i != m_next) finish();
    take(i, word);
  }

  /// The nearest value, ties to even.
  REDUCEX_IMPL_FORCEINLINE typename Fixed::Scalar round() {
    using T = typename Fixed::Scalar;
    finish();
    if (specials != 0 || m_digit == 0) return bit_cast<T>(Format::special_sum(specials));
    const bool negative = m_digit < 0;
    const std::int64_t fraction = negative ? -m_fraction : m_fraction;
    const std::uint64_t whole = Piece::of(m_digit, 0).magnitude - (fraction < 0 ? 1 : 0);
    const int cut = bit_width(whole | 1);
    const auto rest = static_cast<std::uint64_t>(
        shift_to_odd(fraction & ((std::int64_t{1} << fraction_bits) - 1), cut));
    return bit_cast<T>((negative ? Format::sign_bit : 0) |
                       nearest<T>(whole << (fraction_bits - cut) | rest, last_exponent() + cut));
  }

  /// For a sum of single numbers, not of products.
  template <class Arithmetic>
  REDUCEX_IMPL_FORCEINLINE Estimate<Arithmetic> estimate() {
    finish();
    const auto part = [&](std::int64_t value, int shift) REDUCEX_IMPL_INLINED {
      return Arithmetic::of(exact_ldexp(value, last_exponent() + shift).value);
    };
    constexpr int half = fraction_bits / 2;
    Estimate<Arithmetic> sum{part(m_digit, fraction_bits), {}, part(m_fraction & 1, 0)};
    sum.add(part(m_fraction >> half, half));
    sum.add(part(m_fraction & ((std::int64_t{1} << half) - 1), 0));
    if (specials != 0) sum.lost = Arithmetic::of(Strict::nan().value);
    return sum;
  }

 private:
  static constexpr int fraction_bits = 62;
  static_assert(2 * Bits > fraction_bits && Bits < fraction_bits);

  REDUCEX_IMPL_FORCEINLINE static std::int64_t shift_to_odd(std::int64_t value, int bits) {
    return value >> bits | (static_cast<std::uint64_t>(value) << (64 - bits) != 0 ? 1 : 0);
  }
  /// That of the fraction's last bit.
  REDUCEX_IMPL_FORCEINLINE int last_exponent() const {
    return m_word * Bits - fraction_bits + Fixed::unit_exponent;
  }

  /// A carry is so small that it is a digit by itself.
  REDUCEX_IMPL_FORCEINLINE void finish() {
    if (m_carry.rest != 0) take(m_next, 0);
  }

  REDUCEX_IMPL_FORCEINLINE void take(int i, std::int64_t word) {
    const std::int64_t digit = m_carry(word);
    m_next = i + 1;
    if (digit == 0) return;
    m_fraction = m_digit * (1 << (fraction_bits - Bits)) + shift_to_odd(m_fraction, Bits);
    if (i != m_word + 1) m_fraction = shift_to_odd(m_fraction, i == m_word + 2 ? Bits : 63);
    m_digit = digit, m_word = i;
  }

  Carry<Bits, true> m_carry;
  std::int64_t m_digit = 0, m_fraction = 0;
  int m_word = 0;  ///< The number of `m_digit`.
  int m_next = 0;  ///< The number of the word that the carry goes to.
};

}  // namespace ReduceX::Impl
