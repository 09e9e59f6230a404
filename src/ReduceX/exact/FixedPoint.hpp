#pragma once

#include <ReduceX/exact/Span.hpp>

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
template <class SpanType>
class FixedPoint {
 public:
  using Span = SpanType;
  using Format = typename Span::Format;
  using Bits = typename Format::Bits;
  using Term = typename Span::Term;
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
      if (i >= Span::words) {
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

  /// Adds a sum in the engines' form: the signed total of each row.
  REDUCEX_IMPL_FUNCTION void add_rows(const std::int64_t* rows) {
    REDUCEX_IMPL_NO_UNROLL
    for (int r = 0; r < Span::rows; ++r) {
      const std::int64_t total = rows[r];
      if (total == 0) continue;
      if (r < Span::digits) {
        add_scaled(total, static_cast<unsigned>(r * digit_bits));
      } else {
        add_special(static_cast<unsigned>(r - Span::digits));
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
    std::int64_t carry = 0;
    REDUCEX_IMPL_UNROLL
    for (int k = 0; k < Size; ++k) {
      if (low + k >= high) break;
      const std::int64_t sum = words[k] + carry;
      m_words[low + k] = sum & word_mask;
      carry = sum >> word_bits;
    }
    m_words[high] = carry;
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

  /// Adds or subtracts a sum of any span, whose value must be a whole number of this one's units.
  template <class Other>
  REDUCEX_IMPL_FUNCTION void add_converted(FixedPoint<Other> other, bool subtract = false) {
    const bool negative = other.settle() != subtract;
    add_specials(subtract ? negated_specials(other.specials()) : other.specials());
    REDUCEX_IMPL_NO_UNROLL
    for (int i = other.low(); i < other.high(); ++i) {
      const int position = i * word_bits + Other::unit_exponent - Span::unit_exponent;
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

  /// A finite term as two signed words, the lower of which is number `word`.
  struct Split {
    int word;
    std::int64_t low, high;
  };
  REDUCEX_IMPL_FORCEINLINE static Split split(Bits bits) {
    const unsigned position = Format::position(bits);
    const unsigned shift = position % word_bits;
    const std::uint64_t mantissa = Format::mantissa(bits);
    const std::int64_t flip = Format::negative(bits) ? -1 : 0;
    return {static_cast<int>(position / word_bits),
            (static_cast<std::int64_t>(mantissa << shift & word_mask) ^ flip) - flip,
            (static_cast<std::int64_t>(mantissa >> (word_bits - shift)) ^ flip) - flip};
  }

 private:
  static constexpr int max_load = 1000;
  static_assert(2 * max_load + 1 < 1 << (63 - word_bits));
  static_assert(Format::precision + word_bits - 1 <= 2 * word_bits, "A term spans two words.");

  REDUCEX_IMPL_FORCEINLINE static bool is_empty(Bits bits) { return bits == 0; }
  REDUCEX_IMPL_FORCEINLINE static bool is_empty(Factors<Bits> bits) {
    return (bits.a | bits.b) == 0;
  }

  REDUCEX_IMPL_FORCEINLINE void decode(Factors<Bits> bits) {
    using Exact = Product<typename Span::Scalar>;
    if (REDUCEX_IMPL_UNLIKELY(Exact::is_special(bits))) {
      add_special(Exact::special_kind(bits));
    } else if (!Format::is_zero(bits.a) && !Format::is_zero(bits.b)) {
      const Exact product(bits);
      const auto first = static_cast<int>(product.position / word_bits);
      const unsigned shift = product.position % word_bits;
      const std::uint64_t lower = product.low & word_mask;
      const std::uint64_t upper = product.low >> word_bits | product.high << (64 - word_bits);
      const std::int64_t flip = product.negative ? -1 : 0;
      const auto piece = [flip](std::uint64_t magnitude) {
        return (static_cast<std::int64_t>(magnitude) ^ flip) - flip;
      };
      reach(first, first + 3);
      m_words[first] += piece(lower << shift & word_mask);
      m_words[first + 1] += piece(lower >> (word_bits - shift) | (upper << shift & word_mask));
      m_words[first + 2] += piece(upper >> (word_bits - shift));
      add_load(2);  // The last piece may have 53 bits.
    }
  }

  REDUCEX_IMPL_FORCEINLINE void decode(Bits bits) {
    if (REDUCEX_IMPL_UNLIKELY(Format::is_special(bits))) {
      add_special(Format::special_kind(bits));
    } else if (!Format::is_zero(bits)) {
      const Split term = split(bits);
      reach(term.word, term.word + 2);
      m_words[term.word] += term.low;
      m_words[term.word + 1] += term.high;
      add_load(1);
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
    std::int64_t top = m_words[m_low];
    REDUCEX_IMPL_NO_UNROLL
    for (int i = m_low + 1; i < m_high; ++i) {
      m_words[i - 1] = top & word_mask;
      top = m_words[i] + (top >> word_bits);
    }
    if (top > word_mask || top < -word_mask) {
      if (m_high == Span::words) {
        add_special(top < 0 ? minus_infinity : plus_infinity);
        top = 0;
      } else {
        m_words[m_high++ - 1] = top & word_mask;
        top >>= word_bits;
      }
    }
    m_words[m_high - 1] = top;
  }

  Term m_front = {};
  int m_low = 0;
  int m_high = 0;
  int m_load = 0;
  unsigned m_specials = 0;
  std::int64_t m_words[Span::words];
};

}  // namespace ReduceX::Impl
