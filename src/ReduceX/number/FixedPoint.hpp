#pragma once

#include <ReduceX/number/ShortSum.hpp>
#include <cstring>

namespace ReduceX::Impl {

/// An exact sum: the front term, plus a ShortSum, plus the sum of word[i] * 2^(52 i) over
/// low <= i < high. The words take only what the other two cannot.
///
/// Words outside that range mean nothing. So clearing costs a few stores, and merging or rounding
/// costs only the words that the terms have touched. All-zero bytes are a valid zero.
///
/// Where an engine has asked for it, the front holds the first term undecoded. A functor that adds
/// one term then compiles to what it would for a plain `T&`.
///
/// Bound: |word| <= load * 2^52, and load <= max_load between operations. Two merged sums thus
/// stay below 2^63. A sum that outgrows the top word becomes an infinity.
template <class FixedType>
class FixedPoint : ShortSum<FixedType> {
 public:
  using Fixed = FixedType;
  using Format = typename Fixed::Format;
  using Bits = typename Format::Bits;
  using Term = typename Fixed::Term;
  static constexpr std::int64_t word_mask = (std::int64_t{1} << word_bits) - 1;

  // In a GPU's local memory, zeroing the words costs more than a short sum. In a View they are
  // zeroed, and the padding too, or compute-sanitizer would report each copy of it.
  // NOLINTNEXTLINE(*-member-init)
  REDUCEX_IMPL_FORCEINLINE FixedPoint() {
#if defined(__CUDA_ARCH__)
    if (!__isGlobal(this)) return;
    std::memset(static_cast<void*>(this), 0, sizeof(FixedPoint) - sizeof(m_words));
#elif REDUCEX_IMPL_DEVICE_PASS
    return;
#endif
    m_front = {};
    for (auto& word : m_words) word = 0;
  }

  REDUCEX_IMPL_FORCEINLINE void clear() {
    quick().clear();
    m_state = bit_cast<State>(0U);
    m_front_is = Front::none;
  }

  /// Clears, and keeps the next term in the front.
  REDUCEX_IMPL_FORCEINLINE void open_front() {
    clear();
    m_front_is = Front::open;
  }

  REDUCEX_IMPL_FORCEINLINE void set_front(Term term) { m_front = term, m_front_is = Front::full; }
  REDUCEX_IMPL_FORCEINLINE Term front() const {
    return m_front_is == Front::full ? m_front : Term{};
  }
  REDUCEX_IMPL_FORCEINLINE Term take_front() {
    const Term term = front();
    m_front_is = Front::none;
    return term;
  }

  REDUCEX_IMPL_FORCEINLINE void add_term(Term term) {
    if constexpr (REDUCEX_IMPL_DEVICE_PASS) {
      if (m_front_is == Front::open) return set_front(term);
      if (quick().add_to_doubles(
              term, [this](std::uint64_t lost) REDUCEX_IMPL_INLINED { add_lost(lost); }))
        return;
    } else if (!REDUCEX_IMPL_UNLIKELY(!quick().add_to_window(term))) {
      return;
    } else if (!quick().is_closed()) {
      if (m_front_is == Front::open) return set_front(term);
      if (quick().start_window(term)) return;
      quick().close();  // Among terms that often miss a window, its test costs more than it saves.
    }
    add_to_words(term);
  }

  /// Takes what `ShortSum::add_to_doubles` has lost.
  REDUCEX_IMPL_FORCEINLINE void add_lost(std::uint64_t bits) {
    if constexpr (std::is_same_v<Term, std::uint64_t>) {
      add_to_words(bits);
    } else {
      add_piece(quick().piece_of(bits));
    }
  }

  REDUCEX_IMPL_FORCEINLINE void add_piece(Piece piece) {
    add_scaled(piece.negative, piece.magnitude, piece.position);
  }

  REDUCEX_IMPL_FORCEINLINE void add_to_words(Term bits) {
    if (REDUCEX_IMPL_UNLIKELY(Decoded<Fixed>::is_special(bits))) {
      add_special(Decoded<Fixed>::special_kind(bits));
    } else if (!Decoded<Fixed>::is_zero(bits)) {
      const Split term = split(bits);
      reach(term.word, term.word + Split::count);
      for (int k = 0; k < Split::count; ++k) at(term.word + k) += term.piece[k];
      // A product's last piece may have 53 bits. After many terms, a window gets another try.
      if (add_load(Fixed::of_products ? 2 : 1) && !REDUCEX_IMPL_DEVICE_PASS) spill();
    }
  }

  REDUCEX_IMPL_FORCEINLINE void add_to_words(ShortSum<Fixed> sum) {
    sum.for_each_piece([this](Piece piece) REDUCEX_IMPL_INLINED { add_piece(piece); });
  }

  /// Whether one ShortSum can hold all of this sum. If so, `all` does.
  REDUCEX_IMPL_FORCEINLINE bool try_shorten(ShortSum<Fixed>& all) const {
    all = short_sum();
    bool whole = !has_words();
    if (!whole || m_front_is != Front::full) return whole;
    if (!REDUCEX_IMPL_DEVICE_PASS) return all.add_to_window(m_front) || all.start_window(m_front);
    return all.add_to_doubles(m_front, [&](std::uint64_t /*lost*/) { whole = false; }) && whole;
  }

  REDUCEX_IMPL_FORCEINLINE void add_special(unsigned kind) { add_specials(1U << kind); }
  /// Takes a set as `specials()` gives it.
  REDUCEX_IMPL_FORCEINLINE void add_specials(unsigned kinds) {
    m_state.specials = (specials() | kinds) & 15;
  }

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
      at(i) += negative ? -piece : piece;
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

  // The assigns only store, so the threads of a team may all store one sum in one place.
  REDUCEX_IMPL_FUNCTION void assign(const FixedPoint& other) {
    REDUCEX_IMPL_NO_UNROLL
    for (int i = other.low(); i < other.high(); ++i) at(i) = other.at(i);
    quick() = other.short_sum();
    m_front = other.front();
    m_state = other.m_state;
    m_front_is = other.m_front_is;
  }

  REDUCEX_IMPL_FORCEINLINE void assign(const ShortSum<Fixed>& sum) {
    quick() = sum;
    m_state = bit_cast<State>(0U);
    m_front_is = Front::none;
  }

  /// Word `low + k` becomes `words[k]`, which is below 2^62 in magnitude. There are at most
  /// `Size` below `high`, and word `high` must exist, to take their carry.
  template <int Size>
  REDUCEX_IMPL_FORCEINLINE void assign(int low, int high, const std::int64_t (&words)[Size],
                                       unsigned specials) {
    Carry<word_bits> carry;
    REDUCEX_IMPL_UNROLL
    for (int k = 0; k < Size && low + k < high; ++k) at(low + k) = carry(words[k]);
    at(high) = carry.rest;
    quick().clear();
    m_state = {static_cast<std::uint8_t>(low), static_cast<std::uint8_t>(high + 1), specials & 15,
               1};
    m_front_is = Front::none;
  }

  /// `other` may be this sum.
  REDUCEX_IMPL_FUNCTION void add(const FixedPoint& other) {
    const Term front = other.front();
    const ShortSum<Fixed> more = other.short_sum();
    add_specials(other.specials());
    if (other.low() < other.high()) {
      reach(other.low(), other.high());
      REDUCEX_IMPL_NO_UNROLL
      for (int i = other.low(); i < other.high(); ++i) at(i) += other.at(i);
      add_load(other.m_state.load);
    }
    add_to_words(more);
    add_to_words(front);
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

  /// Moves all to the words, and carries: the top word keeps the sign, the others are in [0, 2^52).
  REDUCEX_IMPL_FUNCTION void normalize() {
    spill();
    add_to_words(take_front());
    carry();
  }

  /// Normalizes, replaces the value by its magnitude, and drops zero words at both ends, so that
  /// equal magnitudes have equal words. Returns whether the value was negative.
  REDUCEX_IMPL_FUNCTION bool settle() {
    normalize();
    const bool negative = low() < high() && at(high() - 1) < 0;
    if (negative) {
      REDUCEX_IMPL_NO_UNROLL
      for (int i = low(); i < high(); ++i) at(i) = -at(i);
      carry();
    }
    while (low() < high() && at(high() - 1) == 0) --m_state.high;
    while (low() < high() && at(low()) == 0) ++m_state.low;
    if (low() == high()) m_state.low = m_state.high = 0;
    return negative;
  }

  REDUCEX_IMPL_FORCEINLINE const ShortSum<Fixed>& short_sum() const { return *this; }
  // The state is cleared and tested whole. Otherwise nvcc learns too late that a functor of one
  // term needs no accumulator, and keeps the stores to it.
  REDUCEX_IMPL_FORCEINLINE bool has_words() const {
    return bit_cast<unsigned>(m_state) != 0 && (low() != high() || specials() != 0);
  }
  /// Whether anything lies behind the front.
  REDUCEX_IMPL_FORCEINLINE bool has_rest() const { return has_words() || !short_sum().is_empty(); }
  REDUCEX_IMPL_FORCEINLINE int low() const { return m_state.low; }
  REDUCEX_IMPL_FORCEINLINE int high() const { return m_state.high; }
  REDUCEX_IMPL_FORCEINLINE std::int64_t word(int i) const {
    return i >= low() && i < high() ? at(i) : 0;
  }
  /// Calls `visit(piece)` for the finite part of what lies behind the front.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Visit>
  REDUCEX_IMPL_FORCEINLINE void for_each_piece(const Visit& visit) const {
    short_sum().for_each_piece(visit);
    REDUCEX_IMPL_NO_UNROLL
    for (int i = low(); i < high(); ++i)
      visit(Piece{word(i) < 0, magnitude_of(word(i)), static_cast<unsigned>(i * word_bits)});
  }
  /// Bit k is set if a term of Special kind k is behind the front.
  REDUCEX_IMPL_FORCEINLINE unsigned specials() const { return m_state.specials; }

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
    const auto word = static_cast<int>(term.position / word_bits);
    const auto with_sign = [flip = std::int64_t{term.negative ? -1 : 0}](std::uint64_t magnitude) {
      return (static_cast<std::int64_t>(magnitude) ^ flip) - flip;
    };
    if constexpr (!Fixed::of_products) {
      const std::int64_t whole = with_sign(term.low);
      return {word,
              {static_cast<std::int64_t>(static_cast<std::uint64_t>(whole) << shift & word_mask),
               whole >> (word_bits - shift), 0}};
    } else {
      const std::uint64_t lower = term.low & word_mask,
                          upper = term.low >> word_bits | term.high << (64 - word_bits);
      return {word,
              {with_sign(lower << shift & word_mask),
               with_sign(lower >> (word_bits - shift) | (upper << shift & word_mask)),
               with_sign(upper >> (word_bits - shift))}};
    }
  }

 private:
  static constexpr int max_load = 1000;

  static_assert(2 * max_load + 1 < 1 << (63 - word_bits));
  static_assert(Format::precision + word_bits - 1 <= 2 * word_bits, "A term spans two words.");

  // With an index that cannot be negative, a GPU compiler sees that no store to a word changes
  // another member, and can keep those in registers.
  REDUCEX_IMPL_FORCEINLINE std::int64_t& at(int i) {
    return m_words[REDUCEX_IMPL_DEVICE_PASS ? i & 127 : i];
  }
  REDUCEX_IMPL_FORCEINLINE std::int64_t at(int i) const {
    return m_words[REDUCEX_IMPL_DEVICE_PASS ? i & 127 : i];
  }
  static_assert(Fixed::words <= 128);

  REDUCEX_IMPL_FUNCTION void spill() {
    add_to_words(quick());
    quick().clear();
  }

  /// Widens the range in use, with zeros, to cover [first, end).
  REDUCEX_IMPL_FORCEINLINE void reach(int first, int end) {
    if (REDUCEX_IMPL_UNLIKELY(first < low() || end > high())) {
      int from = low() == high() ? first : low(), to = low() == high() ? first : high();
      REDUCEX_IMPL_NO_UNROLL
      while (from > first) at(--from) = 0;
      REDUCEX_IMPL_NO_UNROLL
      while (to < end) at(to++) = 0;
      m_state.low = static_cast<std::uint8_t>(from);
      m_state.high = static_cast<std::uint8_t>(to);
    }
  }

  /// Returns whether that needed a carry.
  REDUCEX_IMPL_FORCEINLINE bool add_load(int load) {
    m_state.load = static_cast<unsigned>(m_state.load + load) & 4095;
    if (!REDUCEX_IMPL_UNLIKELY(m_state.load > max_load)) return false;
    carry();
    return true;
  }

  REDUCEX_IMPL_FUNCTION void carry() {
    m_state.load = 1;
    if (low() == high()) return;
    Carry<word_bits> carry;
    REDUCEX_IMPL_NO_UNROLL
    for (int i = low(), last = high() - 1; i < last; ++i) at(i) = carry(at(i));
    std::int64_t top = at(high() - 1) + carry.rest;
    if (top > word_mask || top < -word_mask) {
      if (high() == Fixed::words) {
        add_special(top < 0 ? minus_infinity : plus_infinity);
        top = 0;
      } else {
        at(high() - 1) = carry(at(high() - 1));
        top = carry.rest;
        ++m_state.high;
      }
    }
    at(high() - 1) = top;
  }

  enum class Front : std::uint8_t { none, open, full };
  // One word, since a GPU keeps it in a register through a loop, and stores it besides.
  struct State {
    unsigned low : 8, high : 8, specials : 4, load : 12;
  };

  REDUCEX_IMPL_FORCEINLINE ShortSum<Fixed>& quick() { return *this; }

  // These two fill the padding of the ShortSum, which is a base for that reason.
  Front m_front_is = Front::none;
  State m_state = {};
  Term m_front;
  std::int64_t m_words[Fixed::words];
};

}  // namespace ReduceX::Impl
