#pragma once

// Reads a sum of pieces as words, from the lowest up, without storing them. Threads that each do so
// add their sums by adding each word, and skip the words that none of them has.

#include <ReduceX/number/FixedPoint.hpp>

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

template <class Fixed>
class WordCursor {
 public:
  /// Word i, where i is 0 at first, and then is above the last one but not above its `next`.
  /// `pieces(visit)` is as `for_each_piece`, for fewer than 100 pieces. `words` may be null.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Pieces>
  REDUCEX_IMPL_FORCEINLINE Column of_pieces(int i, const Pieces& pieces,
                                            const FixedPoint<Fixed>* words) {
    std::int64_t word = m_carried;
    int next = Column::none;
    m_carried = 0;
    unsigned specials = pieces([&](Piece piece) REDUCEX_IMPL_INLINED {
      const auto first = static_cast<int>(piece.position / word_bits);
      if (first > i && first < next) next = first;
      if (first != i) return;
      const Split split = Split::of(piece);
      word += split.low, m_carried += split.high;
    });
    if (words != nullptr) {
      word += words->word(i), specials |= words->specials();
      const int first = words->low() > i ? words->low() : i + 1;
      if (first < words->high() && first < next) next = first;
    }
    Carry<word_bits, true> carry;
    word = carry(word), m_carried += carry.rest;
    return {word, static_cast<std::uint16_t>(m_carried != 0 ? i + 1 : next),
            static_cast<std::uint16_t>(specials)};
  }

  /// The same for a ThreadSum, and for some terms.
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE Column take(int i, const Sum& sum) {
    const auto pieces = [&](const auto& visit)
                            REDUCEX_IMPL_INLINED { return sum.for_each_loose_piece(visit); };
    return of_pieces(i, pieces, sum.is_wide() ? &sum.store().words : nullptr);
  }
  REDUCEX_IMPL_FORCEINLINE Column take(int i, const typename Fixed::Value* terms, unsigned count) {
    const auto pieces = [&](const auto& visit) REDUCEX_IMPL_INLINED {
      return Impl::for_each_piece<Fixed>(terms, count, visit);
    };
    return of_pieces(i, pieces, nullptr);
  }

 private:
  std::int64_t m_carried = 0;  ///< For the next word.
};

/// Rounds the sum whose words `take(i)` gives, as a WordCursor does, or as the sum of several.
REDUCEX_IMPL_ANY_VISITOR
template <class Fixed, class Take>
REDUCEX_IMPL_FORCEINLINE typename Fixed::Scalar round_columns(const Take& take) {
  Leading<Fixed> leading;
  REDUCEX_IMPL_NO_UNROLL
  for (int i = 0; i != Column::none;) {
    const Column column = take(i);
    leading.add(i, column.word), leading.specials = column.specials;
    i = column.next;
  }
  return leading.round();
}

}  // namespace ReduceX::Impl
