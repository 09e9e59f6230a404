#pragma once

// A sum as `Fixed::digits` words of either sign: the total of each digit, and then a count of each
// Special kind. That is how sums lie wherever many threads add to them.

#include <ReduceX/number/Piece.hpp>

namespace ReduceX::Impl {

/// Calls `visit(word)` for the number of the word of each kind in a set.
REDUCEX_IMPL_ANY_VISITOR
template <class Fixed, class Visit>
REDUCEX_IMPL_FORCEINLINE void for_each_special(unsigned kinds, const Visit& visit) {
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned word = Fixed::first_special; kinds != 0 && word < Fixed::digits;
       kinds >>= 1, ++word) {
    if ((kinds & 1) != 0) visit(word);
  }
}

/// The reverse.
template <class Fixed, class Row>
REDUCEX_IMPL_FORCEINLINE unsigned specials_in(const Row& row) {
  unsigned kinds = 0;
  for (unsigned k = 0; k < special_kinds; ++k)
    kinds |= row[Fixed::first_special + k] != 0 ? 1U << k : 0;
  return kinds;
}

/// Calls `visit(d, row[d])` for the words of digits that are not zero, from the lowest up.
REDUCEX_IMPL_ANY_VISITOR
template <class Fixed, class Row, class Visit>
REDUCEX_IMPL_FORCEINLINE void for_each_digit(const Row& row, const Visit& visit) {
  // Most are zero, and a GPU's thread finds that sooner if it loads many at once.
  constexpr unsigned run = 8;
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned first = 0; first < Fixed::first_special; first += run) {
    unsigned used = 0;
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < run; ++k)
      used |= first + k < Fixed::first_special && row[first + k] != 0 ? 1U << k : 0;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned d = first; used != 0; used >>= 1, ++d) {
      if ((used & 1) != 0) visit(d, row[d]);
    }
  }
}

/// What an addition did to a word. An adder whose words cannot wrap gives zeros.
struct Change {
  std::uint64_t old, added;
  /// Whether the word has passed either end of a signed integer.
  REDUCEX_IMPL_FORCEINLINE bool wraps() const {
    return ((old ^ (old + added)) & (added ^ (old + added))) >> 63 != 0;
  }
};

/// Adds to a row by `add_word(address, value)`, which returns a Change. A term makes no carry
/// unless it wraps a word. Just one thread sees each wrap, and that thread carries.
template <class Fixed, class Adder>
struct DigitRow {
  std::uint64_t* word;
  Adder add_word;

  /// All atomics are under way before an answer is needed.
  REDUCEX_IMPL_FORCEINLINE void add(Piece piece) const {
    const Digits digits(piece.magnitude, piece.position);
    const std::uint64_t each[] = {digits.low, digits.middle, digits.high};
    Change changes[3] = {};
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < 3; ++k) {
      if (each[k] != 0)
        changes[k] = add_word(word + digits.first + k, piece.negative ? 0 - each[k] : each[k]);
    }
    unsigned wrapped = 0;
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < 3; ++k) wrapped |= changes[k].wraps() ? 1U << k : 0;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned d = digits.first; REDUCEX_IMPL_UNLIKELY(wrapped != 0); wrapped >>= 1, ++d) {
      if ((wrapped & 1) != 0) add_digit(d + 1, carry_of(piece.negative));
    }
  }

  REDUCEX_IMPL_FORCEINLINE void add_specials(unsigned kinds) const {
    Impl::for_each_special<Fixed>(kinds,
                                  [&](unsigned d) REDUCEX_IMPL_INLINED { add_word(word + d, 1); });
  }

  template <int Count>
  REDUCEX_IMPL_FORCEINLINE void add_terms(const typename Fixed::Term (&terms)[Count]) const {
    for (const auto term : terms)
      add_specials(
          Impl::for_each_piece<Fixed>(term, [&](Piece piece) REDUCEX_IMPL_INLINED { add(piece); }));
  }

  /// Adds to word `d`. No sum that fits the format wraps the last digit.
  REDUCEX_IMPL_FORCEINLINE void add_digit(unsigned d, std::uint64_t value) const {
    REDUCEX_IMPL_NO_UNROLL
    for (; value != 0 && d < Fixed::digits; ++d)
      value = add_word(word + d, value).wraps() ? carry_of(value >> 63 != 0) : 0;
  }

 private:
  REDUCEX_IMPL_FORCEINLINE static std::uint64_t carry_of(bool negative) {
    return (negative ? ~std::uint64_t{0} : 1) << (64 - digit_bits);
  }
};

}  // namespace ReduceX::Impl
