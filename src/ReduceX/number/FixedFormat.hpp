#pragma once

#include <ReduceX/number/FloatFormat.hpp>

namespace ReduceX::Impl {

/// The two factors of a product, as numbers or as their bits.
template <class T>
struct Factors {
  T a, b;
};

inline constexpr int word_bits = 52;   // FixedPoint's radix, which leaves 11 bits for carries.
inline constexpr int digit_bits = 32;  // The engines' radix: the widest native shared atomic.
inline constexpr std::int64_t word_mask = (std::int64_t{1} << word_bits) - 1;

/// The fixed-point range that holds every sum of values of type T, or with `Degree` 2, of their
/// products. A position is a bit's number in that range.
template <class T, int Degree = 1>
struct FixedFormat {
  using Scalar = T;
  using Format = FloatFormat<T>;
  static constexpr bool of_products = Degree == 2;
  /// One term, as numbers and as bits.
  using Value = std::conditional_t<of_products, Factors<T>, T>;
  using Term =
      std::conditional_t<of_products, Factors<typename Format::Bits>, typename Format::Bits>;

  /// The term that is this number.
  REDUCEX_IMPL_FORCEINLINE static Term term_of(typename Format::Bits bits) {
    if constexpr (of_products)
      return {bits, Format::one};
    else
      return bits;
  }

  static constexpr int unit_exponent = Degree * Format::unit_exponent;
  static constexpr int term_bits = Degree * int{Format::special_exponent + Format::precision};

  /// The word above the largest term takes carries: room for more than 2^64 of the largest terms.
  static constexpr int words = (term_bits + word_bits - 1) / word_bits + 1;
  /// A sum as digits: enough that any word, shifted to its position, falls on three that exist,
  /// and then a count for each kind of special term.
  static constexpr int first_special = (words - 1) * word_bits / digit_bits + 3;
  static constexpr int digits = first_special + int{special_kinds};
};

#define REDUCEX_IMPL_FOR_FORMATS(EACH, name) \
  EACH(name, FixedFormat<float>);            \
  EACH(name, FixedFormat<double>);           \
  EACH(name, FixedFormat<float, 2>);         \
  EACH(name, FixedFormat<double, 2>)

/// A term taken apart. If it is finite, it is (high * 2^64 + low) * 2^position.
template <class Fixed>
struct Decoded {
  using Format = typename Fixed::Format;
  using Bits = typename Format::Bits;
  static constexpr int width = (Fixed::of_products ? 2 : 1) * Format::precision;

  bool negative;
  unsigned position;
  std::uint64_t low;
  std::uint64_t high = 0;

  REDUCEX_IMPL_FORCEINLINE explicit Decoded(Bits term)
      : negative(Format::negative(term)),
        position(Format::position(term)),
        low(Format::mantissa(term)) {}

  REDUCEX_IMPL_FORCEINLINE explicit Decoded(Factors<Bits> term)
      : negative(Format::negative(term.a ^ term.b)),
        position(Format::position(term.a) + Format::position(term.b)),
        low(std::uint64_t{half<0>(term.a)} * half<0>(term.b)) {
    if constexpr (width > 64) {
      // In halves, which is how a GPU multiplies. The upper ones are short, so no sum overflows.
      const std::uint64_t middle = std::uint64_t{half<0>(term.a)} * half<1>(term.b) +
                                   (std::uint64_t{half<1>(term.a)} * half<0>(term.b) + (low >> 32));
      high = std::uint64_t{half<1>(term.a)} * half<1>(term.b) + (middle >> 32);
      low = middle << 32 | static_cast<std::uint32_t>(low);
    }
  }

  /// The highest exponent field in a term, which is `special_exponent` if it is not finite.
  REDUCEX_IMPL_FORCEINLINE static unsigned top(Bits term) { return Format::position(term); }
  REDUCEX_IMPL_FORCEINLINE static unsigned top(Factors<Bits> term) {
    return larger(top(term.a), top(term.b));
  }
  REDUCEX_IMPL_FORCEINLINE static bool is_special(typename Fixed::Term term) {
    return top(term) == Format::special_exponent;
  }

  REDUCEX_IMPL_FORCEINLINE static bool is_zero(Bits term) { return Format::is_zero(term); }
  REDUCEX_IMPL_FORCEINLINE static bool is_zero(Factors<Bits> term) {
    return is_zero(term.a) || is_zero(term.b);
  }

  REDUCEX_IMPL_FORCEINLINE static Special special_kind(Bits term) {
    return Format::special_kind(term);
  }
  REDUCEX_IMPL_FORCEINLINE static Special special_kind(Factors<Bits> term) {
    if (Format::is_nan(term.a) || Format::is_nan(term.b) || is_zero(term)) return not_a_number;
    return Format::negative(term.a ^ term.b) ? minus_infinity : plus_infinity;
  }

 private:
  template <int Which>
  REDUCEX_IMPL_FORCEINLINE static std::uint32_t half(Bits factor) {
    return static_cast<std::uint32_t>(std::uint64_t{Format::mantissa(factor)} >> 32 * Which);
  }
};

/// Carries up through a number in radix 2^Bits: `carry(word)` gives each word's digit in turn, and
/// leaves the rest for the next. A digit is from 0 up, or if `Balanced`, lies around zero.
template <int Bits, bool Balanced = false>
struct Carry {
  std::int64_t rest = 0;

  REDUCEX_IMPL_FORCEINLINE std::int64_t operator()(std::int64_t word) {
    constexpr std::int64_t radix = std::int64_t{1} << Bits, shift = Balanced ? radix / 2 : 0;
    const std::int64_t sum = word + rest + shift;
    rest = sum >> Bits;
    return (sum & (radix - 1)) - shift;
  }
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
  unsigned first;  ///< The number of digit `low`.
  std::uint32_t low, middle, high;

  REDUCEX_IMPL_FORCEINLINE Digits(std::uint64_t magnitude, unsigned position)
      : first(position / digit_bits),
        low(shift_in(static_cast<std::uint32_t>(magnitude), 0, position)),
        middle(shift_in(static_cast<std::uint32_t>(magnitude >> digit_bits),
                        static_cast<std::uint32_t>(magnitude), position)),
        high(shift_in(0, static_cast<std::uint32_t>(magnitude >> digit_bits), position)) {}
};

}  // namespace ReduceX::Impl
