#pragma once

// How a GPU reads a sum in doubt: again and again, as doubles or one word at a time. That costs far
// less than storing what is left of it in local memory, where each lane would use another place.

#include <ReduceX/number/FixedPoint.hpp>
#include <ReduceX/number/Terms.hpp>

namespace ReduceX::Impl {

/// One word of the sum of some threads. Each adds at most 2^51, and there are at most 2^10.
struct __attribute__((packed, aligned(4))) Column {
  static constexpr int none = 0xffff;
  std::int64_t word = 0;
  std::uint16_t next = none;  ///< The number of the next word that any of them has.
  std::uint16_t specials = 0;

  REDUCEX_IMPL_FORCEINLINE void add(const Column& more) {
    word += more.word, specials |= more.specials;
    if (more.next < next) next = more.next;
  }
  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE void add_to(FixedPoint<Fixed>& sum, int i) const {
    sum.add_scaled(word, static_cast<unsigned>(i * word_bits)), sum.add_specials(specials);
  }
};

/// A thread's share of a sum: the terms that `read(k)` gives as numbers or as bits, and what else a
/// ThreadSum has. The doubles are a copy in memory, which frees their registers.
template <class FixedType, class Read>
struct Addends {
  using Fixed = FixedType;
  unsigned count;
  Read read;
  unsigned levels = 0;
  const Strict* doubles = nullptr;
  const FixedPoint<Fixed>* words = nullptr;

  REDUCEX_IMPL_FORCEINLINE Addends without_terms() const {
    return {0, read, levels, doubles, words};
  }
  REDUCEX_IMPL_FORCEINLINE Addends without_doubles() const {
    return {count, read, 0, nullptr, words};
  }

  /// Calls `visit(double)` for doubles that add up to all, or with a NaN if none do.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Visit>
  REDUCEX_IMPL_FORCEINLINE void for_each_double(const Visit& visit) const {
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < levels; ++k) visit(doubles[k]);
    if (words != nullptr) visit(Strict::nan());
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < count; ++k) {
      const Widened term = widen(bit_cast<typename Fixed::Term>(read(k)));
      visit(term.is_exact ? term.value : Strict::nan());
      if constexpr (has_error<typename Fixed::Term>) visit(term.error);
    }
  }

  /// Calls `visit(piece)` for all but the words, and returns the set of Special kinds among that.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Visit>
  REDUCEX_IMPL_FORCEINLINE unsigned for_each_piece(const Visit& visit) const {
    unsigned specials = 0;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < levels; ++k) {
      const Piece piece = piece_of<Fixed>(doubles[k].bits());
      // Sums of sums of floats can outgrow the words.
      if (sizeof(typename Fixed::Scalar) == 4 && piece.position >= (Fixed::words - 1) * word_bits) {
        specials |= 1U << (piece.negative ? minus_infinity : plus_infinity);
      } else if (piece.magnitude != 0) {
        visit(piece);
      }
    }
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < count; ++k) specials |= Impl::for_each_piece<Fixed>(read(k), visit);
    return specials;
  }

  /// Word i, where i is 0 at first, and then is above the last one but not above its `next`.
  /// `carried` is 0 at first, and takes what each word leaves for the next. A term adds up to
  /// 2^54 to a word, so there must be fewer than 500.
  REDUCEX_IMPL_FORCEINLINE Column column(int i, std::int64_t& carried) const {
    std::int64_t word = carried;
    int next = Column::none;
    carried = 0;
    unsigned specials = for_each_piece([&](Piece piece) REDUCEX_IMPL_INLINED {
      const auto first = static_cast<int>(piece.position / word_bits);
      if (first > i && first < next) next = first;
      if (first != i) return;
      const Split split = Split::of(piece);
      word += split.low, carried += split.high;
    });
    if (words != nullptr) {
      word += words->word(i), specials |= words->specials();
      const int first = larger(words->low(), i + 1);
      if (first < words->high() && first < next) next = first;
    }
    Carry<word_bits, true> carry;
    word = carry(word), carried += carry.rest;
    return {word, static_cast<std::uint16_t>(carried != 0 ? i + 1 : next),
            static_cast<std::uint16_t>(specials)};
  }
};

template <class Fixed, class Read>
REDUCEX_IMPL_FORCEINLINE Addends<Fixed, Read> addends_of(unsigned count, const Read& read) {
  return {count, read};
}

/// Rounds the sum whose word i is `total(i, column)`, given that of `own`. Threads thus add their
/// shares from the lowest word up, and skip the words that none of them has.
REDUCEX_IMPL_ANY_VISITOR
template <class Own, class Total>
REDUCEX_IMPL_FORCEINLINE auto round_columns(const Own& own, const Total& total) {
  Leading<typename Own::Fixed> leading;
  std::int64_t carried = 0;
  REDUCEX_IMPL_NO_UNROLL
  for (int i = 0; i != Column::none;) {
    const Column column = total(i, own.column(i, carried));
    leading.add(i, column.word), leading.specials = column.specials;
    i = column.next;
  }
  return leading.round();
}

}  // namespace ReduceX::Impl
