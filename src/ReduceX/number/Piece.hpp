#pragma once

// Terms and doubles as integers at a position of a FixedFormat.

#include <ReduceX/number/FixedFormat.hpp>

namespace ReduceX::Impl {

/// Plus or minus magnitude * 2^position.
struct Piece {
  bool negative;
  std::uint64_t magnitude;
  unsigned position;

  REDUCEX_IMPL_FORCEINLINE static Piece of(std::int64_t value, unsigned position) {
    const auto bits = static_cast<std::uint64_t>(value);
    return {value < 0, value < 0 ? 0 - bits : bits, position};
  }
};

/// A finite double that is a whole number of the format's units.
template <class Fixed>
REDUCEX_IMPL_FORCEINLINE Piece piece_of(std::uint64_t bits) {
  const int position =
      static_cast<int>(Binary64::position(bits)) + Binary64::unit_exponent - Fixed::unit_exponent;
  const int below = position < 0 && !Binary64::is_zero(bits) ? -position : 0;
  return {Binary64::negative(bits), Binary64::mantissa(bits) >> below,
          static_cast<unsigned>(position < 0 ? 0 : position)};
}

/// Calls `visit(piece)` for Pieces of up to 53 bits that add up to a term, given as a number or as
/// bits. If that is not finite, it returns the set of its Special kind instead.
REDUCEX_IMPL_ANY_VISITOR
template <class Fixed, class Item, class Visit>
REDUCEX_IMPL_FORCEINLINE unsigned for_each_piece(Item item, const Visit& visit) {
  using Term = Decoded<Fixed>;
  constexpr int most = Binary64::precision;
  const auto bits = bit_cast<typename Fixed::Term>(item);
  if (REDUCEX_IMPL_UNLIKELY(Term::is_special(bits))) return 1U << Term::special_kind(bits);
  if (Term::is_zero(bits)) return 0;
  const Term term(bits);
  visit(Piece{term.negative, term.low << (64 - most) >> (64 - most), term.position});
  if constexpr (Term::width > most)
    visit(Piece{term.negative, term.low >> most | term.high << (64 - most), term.position + most});
  return 0;
}

/// A Piece of up to 53 bits, cut at a word's border. Neither part is above 2^52 in magnitude.
struct Split {
  int word;  ///< The number of word `low`.
  std::int64_t low, high;

  REDUCEX_IMPL_FORCEINLINE static Split of(Piece piece) {
    const unsigned shift = piece.position % word_bits;
    const std::uint64_t flip = 0 - std::uint64_t{piece.negative},
                        whole = (piece.magnitude ^ flip) - flip;
    return {static_cast<int>(piece.position / word_bits),
            static_cast<std::int64_t>(whole << shift) & word_mask,
            static_cast<std::int64_t>(whole) >> (word_bits - shift)};
  }
};

}  // namespace ReduceX::Impl
