#pragma once

#include <ReduceX/number/FixedFormat.hpp>

namespace ReduceX::Impl {

/// An exact sum: the front term, plus the sum of word[i] * 2^(52 i) over low <= i < high.
///
/// Words outside that range mean nothing. So clearing costs a few stores, and merging or rounding
/// costs only the words that the terms have touched. All-zero bytes are a valid zero.
///
/// The front holds the first term undecoded. The engines clear a sum before each call of a
/// functor, so one that adds one term compiles to what it would for a plain `T&`.
///
/// Bound: |word| <= load * 2^52, and load <= max_load between operations. Two merged sums thus
/// stay below 2^63. A sum that outgrows the top word becomes an infinity.
template <class FixedType>
class FixedPoint {
 public:
  using Fixed = FixedType;
  using Format = typename Fixed::Format;
  using Bits = typename Format::Bits;
  using Term = typename Fixed::Term;
  static constexpr std::int64_t word_mask = (std::int64_t{1} << word_bits) - 1;

  // In a GPU's local memory, zeroing the words costs more than a short sum. In a View they are
  // zeroed, or compute-sanitizer would report each copy of it.
  // NOLINTNEXTLINE(*-member-init)
  REDUCEX_IMPL_FORCEINLINE FixedPoint() {
#if defined(__CUDA_ARCH__)
    if (!__isGlobal(this)) return;
#elif REDUCEX_IMPL_DEVICE_PASS
    return;
#endif
    for (auto& word : m_words) word = 0;
  }

  REDUCEX_IMPL_FORCEINLINE void clear() {
    m_front = {};
    m_low = m_high = m_load = 0;
    m_specials = 0;
  }

  REDUCEX_IMPL_FORCEINLINE void add_term(Term term) {
    if (is_empty(m_front)) {
      m_front = term;
    } else {
      decode(term);
    }
  }

  REDUCEX_IMPL_FORCEINLINE Term take_front() {
    const Term front = m_front;
    m_front = {};
    return front;
  }

  REDUCEX_IMPL_FORCEINLINE void add_special(unsigned kind) { m_specials |= 1U << kind; }
  /// Takes a set as `specials()` gives it.
  REDUCEX_IMPL_FORCEINLINE void add_specials(unsigned kinds) { m_specials |= kinds; }

  /// Adds or subtracts magnitude * 2^position.
  REDUCEX_IMPL_FUNCTION void add_scaled(bool negative, std::uint64_t magnitude, unsigned position) {
    unsigned shift = position % word_bits;
    for (int i = static_cast<int>(position / word_bits); magnitude != 0; ++i) {
      const auto piece = static_cast<std::int64_t>(magnitude << shift & word_mask);
      magnitude >>= word_bits - shift;
      shift = 0;
      if (piece == 0) continue;
      if (i >= Fixed::words) {
        add_special(negative ? minus_infinity : plus_infinity);
        break;
      }
      reach(i, i + 1);
      m_words[i] += negative ? -piece : piece;
    }
    add_load(1);
  }

  REDUCEX_IMPL_FORCEINLINE void add_scaled(std::int64_t value, unsigned position) {
    if (value != 0) add_scaled(value < 0, magnitude_of(value), position);
  }

  /// Adds a sum that is given as the signed total of each digit.
  REDUCEX_IMPL_FUNCTION void add_digits(const std::int64_t* totals) {
    REDUCEX_IMPL_NO_UNROLL
    for (int d = 0; d < Fixed::digits; ++d) {
      if (d < Fixed::first_special) {
        add_scaled(totals[d], static_cast<unsigned>(d * digit_bits));
      } else if (totals[d] != 0) {
        add_special(static_cast<unsigned>(d - Fixed::first_special));
      }
    }
  }

  // The two assigns only store, so the threads of a team may all store one sum in one place.
  REDUCEX_IMPL_FUNCTION void assign(const FixedPoint& other) {
    REDUCEX_IMPL_NO_UNROLL
    for (int i = other.m_low; i < other.m_high; ++i) m_words[i] = other.m_words[i];
    m_front = other.m_front;
    m_low = other.m_low;
    m_high = other.m_high;
    m_load = other.m_load;
    m_specials = other.m_specials;
  }

  /// Word `low + k` becomes `words[k]`, which is below 2^62 in magnitude. There are at most
  /// `Size` below `high`, and word `high` must exist, to take their carry.
  template <int Size>
  REDUCEX_IMPL_FORCEINLINE void assign(int low, int high, const std::int64_t (&words)[Size],
                                       unsigned specials) {
    Carry<word_bits> carry;
    REDUCEX_IMPL_UNROLL
    for (int k = 0; k < Size && low + k < high; ++k) m_words[low + k] = carry(words[k]);
    m_words[high] = carry.rest;
    m_front = {};
    m_low = low;
    m_high = high + 1;
    m_load = 1;
    m_specials = specials;
  }

  /// `other` may be this sum.
  REDUCEX_IMPL_FUNCTION void add(const FixedPoint& other) {
    const Term front = other.m_front;
    m_specials |= other.m_specials;
    if (other.m_low < other.m_high) {
      reach(other.m_low, other.m_high);
      REDUCEX_IMPL_NO_UNROLL
      for (int i = other.m_low; i < other.m_high; ++i) m_words[i] += other.m_words[i];
      add_load(other.m_load);
    }
    add_term(front);
  }

  /// Adds or subtracts a sum of any format, whose value must be a whole number of this one's units.
  template <class Other>
  REDUCEX_IMPL_FUNCTION void add_converted(FixedPoint<Other> other, bool subtract = false) {
    const bool negative = other.settle() != subtract;
    add_specials(subtract ? negated_specials(other.specials()) : other.specials());
    REDUCEX_IMPL_NO_UNROLL
    for (int i = other.low(); i < other.high(); ++i) {
      const int position = i * word_bits + Other::unit_exponent - Fixed::unit_exponent;
      const auto word = static_cast<std::uint64_t>(other.word(i));
      add_scaled(negative, position < 0 ? word >> -position : word,
                 static_cast<unsigned>(position < 0 ? 0 : position));
    }
  }

  /// Empties the front and carries: the top word keeps the sign, the others are in [0, 2^52).
  REDUCEX_IMPL_FUNCTION void normalize() {
    decode(take_front());
    carry();
  }

  /// Normalizes, replaces the value by its magnitude, and drops zero words at both ends, so that
  /// equal magnitudes have equal words. Returns whether the value was negative.
  REDUCEX_IMPL_FUNCTION bool settle() {
    normalize();
    const bool negative = m_low < m_high && m_words[m_high - 1] < 0;
    if (negative) {
      REDUCEX_IMPL_NO_UNROLL
      for (int i = m_low; i < m_high; ++i) m_words[i] = -m_words[i];
      carry();
    }
    while (m_low < m_high && m_words[m_high - 1] == 0) --m_high;
    while (m_low < m_high && m_words[m_low] == 0) ++m_low;
    if (m_low == m_high) m_low = m_high = 0;
    return negative;
  }

  REDUCEX_IMPL_FORCEINLINE Term front() const { return m_front; }
  /// Whether anything lies behind the front.
  REDUCEX_IMPL_FORCEINLINE bool has_rest() const { return m_low != m_high || m_specials != 0; }
  REDUCEX_IMPL_FORCEINLINE int low() const { return m_low; }
  REDUCEX_IMPL_FORCEINLINE int high() const { return m_high; }
  REDUCEX_IMPL_FORCEINLINE std::int64_t word(int i) const {
    return i >= m_low && i < m_high ? m_words[i] : 0;
  }
  /// Bit k is set if a term of Special kind k is behind the front.
  REDUCEX_IMPL_FORCEINLINE unsigned specials() const { return m_specials; }

  REDUCEX_IMPL_FORCEINLINE static std::uint64_t magnitude_of(std::int64_t value) {
    return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
  }

  /// A finite term as signed words, the lowest of which is number `word`.
  struct Split {
    static constexpr int count = Fixed::of_products ? 3 : 2;
    int word;
    std::int64_t piece[3];
  };
  REDUCEX_IMPL_FORCEINLINE static Split split(Term bits) {
    const Decoded<Fixed> term(bits);
    const unsigned shift = term.position % word_bits;
    const std::uint64_t lower = Fixed::of_products ? term.low & word_mask : term.low;
    const std::uint64_t upper =
        Fixed::of_products ? term.low >> word_bits | term.high << (64 - word_bits) : 0;
    const auto piece = [flip = std::int64_t{term.negative ? -1 : 0}](std::uint64_t magnitude) {
      return (static_cast<std::int64_t>(magnitude) ^ flip) - flip;
    };
    return {static_cast<int>(term.position / word_bits),
            {piece(lower << shift & word_mask),
             piece(lower >> (word_bits - shift) | (upper << shift & word_mask)),
             piece(upper >> (word_bits - shift))}};
  }

 private:
  static constexpr int max_load = 1000;
  static_assert(2 * max_load + 1 < 1 << (63 - word_bits));
  static_assert(Format::precision + word_bits - 1 <= 2 * word_bits, "A term spans two words.");

  REDUCEX_IMPL_FORCEINLINE static bool is_empty(Bits bits) { return bits == 0; }
  REDUCEX_IMPL_FORCEINLINE static bool is_empty(Factors<Bits> bits) {
    return (bits.a | bits.b) == 0;
  }

  REDUCEX_IMPL_FORCEINLINE void decode(Term bits) {
    if (REDUCEX_IMPL_UNLIKELY(Decoded<Fixed>::is_special(bits))) {
      add_special(Decoded<Fixed>::special_kind(bits));
    } else if (!Decoded<Fixed>::is_zero(bits)) {
      const Split term = split(bits);
      reach(term.word, term.word + Split::count);
      for (int k = 0; k < Split::count; ++k) m_words[term.word + k] += term.piece[k];
      add_load(Fixed::of_products ? 2 : 1);  // A product's last piece may have 53 bits.
    }
  }

  /// Widens the range in use, with zeros, to cover [low, high).
  REDUCEX_IMPL_FORCEINLINE void reach(int low, int high) {
    if (REDUCEX_IMPL_UNLIKELY(low < m_low || high > m_high)) {
      if (m_low == m_high) m_low = m_high = low;
      REDUCEX_IMPL_NO_UNROLL
      while (m_low > low) m_words[--m_low] = 0;
      REDUCEX_IMPL_NO_UNROLL
      while (m_high < high) m_words[m_high++] = 0;
    }
  }

  REDUCEX_IMPL_FORCEINLINE void add_load(int load) {
    m_load += load;
    if (REDUCEX_IMPL_UNLIKELY(m_load > max_load)) carry();
  }

  REDUCEX_IMPL_FUNCTION void carry() {
    m_load = 1;
    if (m_low == m_high) return;
    Carry<word_bits> carry;
    REDUCEX_IMPL_NO_UNROLL
    for (int i = m_low; i + 1 < m_high; ++i) m_words[i] = carry(m_words[i]);
    std::int64_t top = m_words[m_high - 1] + carry.rest;
    if (top > word_mask || top < -word_mask) {
      if (m_high == Fixed::words) {
        add_special(top < 0 ? minus_infinity : plus_infinity);
        top = 0;
      } else {
        m_words[m_high - 1] = carry(m_words[m_high - 1]);
        top = carry.rest;
        ++m_high;
      }
    }
    m_words[m_high - 1] = top;
  }

  Term m_front = {};
  int m_low = 0;
  int m_high = 0;
  int m_load = 0;
  unsigned m_specials = 0;
  std::int64_t m_words[Fixed::words];
};

}  // namespace ReduceX::Impl
