#pragma once

// A long accumulator, as in Kulisch, "Computer Arithmetic and Validity", 2013, with the spare bits
// for carries of Neal, "Fast exact summation using small and large superaccumulators", 2015.

#include <ReduceX/number/DigitRow.hpp>
#include <ReduceX/number/Leading.hpp>

namespace ReduceX::Impl {

/// An exact sum of any terms, as an integer: the sum of word[i] * 2^(52 i) over low <= i < high.
/// Words outside that range mean nothing, so all work is on those that the terms have touched.
///
/// Bound: |word| <= load * 2^52, and load <= max_load between operations. Two merged sums thus
/// stay below 2^63. A sum that outgrows the top word becomes an infinity.
template <class FixedType>
class FixedPoint {
 public:
  using Fixed = FixedType;

  // NOLINTNEXTLINE(*-member-init,*-use-equals-default): `FixedPoint{}` must not zero the words.
  REDUCEX_IMPL_FORCEINLINE FixedPoint() {}

  REDUCEX_IMPL_FORCEINLINE void clear() { m_state = {}; }

  /// Widens the range in use, with zeros, to cover [first, end).
  REDUCEX_IMPL_FORCEINLINE void reach(int first, int end) {
    if (REDUCEX_IMPL_UNLIKELY(first < low() || end > high())) {
      int from = low() == high() ? first : low(), to = low() == high() ? first : high();
      REDUCEX_IMPL_NO_UNROLL
      while (from > first) at(--from) = 0;
      REDUCEX_IMPL_NO_UNROLL
      while (to < end) at(to++) = 0;
      m_state.low = static_cast<std::uint16_t>(from);
      m_state.high = static_cast<std::uint16_t>(to);
    }
  }

  /// Takes terms as numbers or as bits.
  template <class Item>
  REDUCEX_IMPL_FORCEINLINE void add_terms(const Item* terms, unsigned count) {
    unsigned kinds = 0;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < count; ++k)
      kinds |= Impl::for_each_piece<Fixed>(terms[k], [this](Piece piece) REDUCEX_IMPL_INLINED {
        const Split split = Split::of(piece);
        reach(split.word, split.word + 2);
        at(split.word) += split.low, at(split.word + 1) += split.high;
        add_load(1);
      });
    if (REDUCEX_IMPL_UNLIKELY(kinds != 0)) add_specials(kinds);
  }
  REDUCEX_IMPL_FORCEINLINE void add_term(typename Fixed::Term term) { add_terms(&term, 1); }

  REDUCEX_IMPL_FORCEINLINE void add_special(unsigned kind) { add_specials(1U << kind); }
  /// Takes a set as `specials()` gives it.
  REDUCEX_IMPL_FORCEINLINE void add_specials(unsigned kinds) {
    m_state.specials = static_cast<std::uint16_t>(specials() | kinds);
  }

  /// Takes a Piece of any size, at any position.
  REDUCEX_IMPL_FUNCTION void add(Piece piece) {
    unsigned shift = piece.position % word_bits;
    for (int i = static_cast<int>(piece.position / word_bits); piece.magnitude != 0; ++i) {
      const auto part = static_cast<std::int64_t>(piece.magnitude << shift) & word_mask;
      piece.magnitude >>= word_bits - shift;
      shift = 0;
      if (part == 0) continue;
      if (i >= Fixed::words) {
        add_special(piece.negative ? minus_infinity : plus_infinity);
        break;
      }
      reach(i, i + 1);
      at(i) += piece.negative ? -part : part;
    }
    add_load(1);
  }

  REDUCEX_IMPL_FORCEINLINE void add_scaled(std::int64_t value, unsigned position) {
    if (value != 0) add(Piece::of(value, position));
  }

  /// Adds the words of a DigitRow, which `row[d]` gives.
  template <class Row>
  REDUCEX_IMPL_FUNCTION void add_digits(const Row& row) {
    Impl::for_each_digit<Fixed>(row, [this](unsigned d, std::int64_t word) REDUCEX_IMPL_INLINED {
      add_scaled(word, d * digit_bits);
    });
    add_specials(specials_in<Fixed>(row));
  }

  /// Adds this to anything that has `add(Piece)` and `add_specials`.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE void add_to(Sum&& sum) const {
    REDUCEX_IMPL_NO_UNROLL
    for (int i = low(); i < high(); ++i)
      sum.add(Piece::of(at(i), static_cast<unsigned>(i * word_bits)));
    sum.add_specials(specials());
  }

  /// It only stores, so the threads of a team may all store one sum in one place.
  REDUCEX_IMPL_FORCEINLINE void assign(const FixedPoint& other) {
    REDUCEX_IMPL_NO_UNROLL
    for (int i = other.low(); i < other.high(); ++i) at(i) = other.at(i);
    m_state = other.m_state;
  }

  /// `other` may be this sum.
  REDUCEX_IMPL_FUNCTION void add(const FixedPoint& other) {
    add_specials(other.specials());
    if (other.low() == other.high()) return;
    reach(other.low(), other.high());
    REDUCEX_IMPL_NO_UNROLL
    for (int i = other.low(); i < other.high(); ++i) at(i) += other.at(i);
    add_load(other.m_state.load);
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
      add(Piece{negative, position < 0 ? word >> -position : word,
                static_cast<unsigned>(position < 0 ? 0 : position)});
    }
  }

  /// Carries, replaces the value by its magnitude, and drops zero words at both ends, so that
  /// equal magnitudes have equal words. Returns whether the value was negative.
  REDUCEX_IMPL_FUNCTION bool settle() {
    carry();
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

  REDUCEX_IMPL_FORCEINLINE Leading<Fixed> leading() const {
    Leading<Fixed> all;
    all.specials = specials();
    REDUCEX_IMPL_NO_UNROLL
    for (int i = low(); i < high() && specials() == 0; ++i) all.add(i, at(i));
    return all;
  }
  REDUCEX_IMPL_FUNCTION typename Fixed::Scalar round() const { return leading().round(); }

  REDUCEX_IMPL_FORCEINLINE const FixedPoint& words() const { return *this; }
  REDUCEX_IMPL_FORCEINLINE int low() const { return m_state.low; }
  REDUCEX_IMPL_FORCEINLINE int high() const { return m_state.high; }
  REDUCEX_IMPL_FORCEINLINE std::int64_t word(int i) const {
    return i >= low() && i < high() ? at(i) : 0;
  }
  /// Bit k is set if the sum has met a term of Special kind k.
  REDUCEX_IMPL_FORCEINLINE unsigned specials() const { return m_state.specials; }

 private:
  static constexpr int max_load = 1000;
  static_assert(2 * max_load + 1 < 1 << (63 - word_bits));

  // With an index that cannot be negative, a GPU compiler sees that no store to a word changes an
  // earlier member of the accumulator, and can keep that in registers.
  REDUCEX_IMPL_FORCEINLINE std::int64_t& at(int i) { return m_words[static_cast<unsigned>(i)]; }
  REDUCEX_IMPL_FORCEINLINE std::int64_t at(int i) const {
    return m_words[static_cast<unsigned>(i)];
  }

  REDUCEX_IMPL_FORCEINLINE void add_load(int load) {
    m_state.load = static_cast<std::uint16_t>(m_state.load + load);
    if (REDUCEX_IMPL_UNLIKELY(m_state.load > max_load)) carry();
  }

  /// Afterwards the top word has the sign, and the others are in [0, 2^52).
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

  struct alignas(8) State {
    std::uint16_t low, high, specials, load;
  };
  State m_state = {};
  std::int64_t m_words[Fixed::words];
};

/// The words of a DigitRow as a finished sum. Each is at most 2^62 in magnitude.
template <class FixedType, class Row = const std::int64_t*>
struct DigitTotals {
  using Fixed = FixedType;
  Row row;

  /// By way of `words()`, a GPU's thread would wait for its local memory at each digit.
  REDUCEX_IMPL_FORCEINLINE typename Fixed::Scalar round() const {
    Leading<Fixed, digit_bits> all;
    all.specials = specials_in<Fixed>(row);
    Impl::for_each_digit<Fixed>(row, [&](unsigned d, std::int64_t word) REDUCEX_IMPL_INLINED {
      all.add(static_cast<int>(d), word);
    });
    return all.round();
  }
  REDUCEX_IMPL_FUNCTION FixedPoint<Fixed> words() const {
    FixedPoint<Fixed> all;
    all.add_digits(row);
    return all;
  }
};

}  // namespace ReduceX::Impl
