#pragma once

// A scan of exact sums across threads, for any data: one scan of integers for each word in use.

#include <ReduceX/number/FixedPoint.hpp>

namespace ReduceX::Impl::Scan {

/// What a scan tells one thread.
template <class T>
struct Scanned {
  T before, all;
};

struct AddWords {
  REDUCEX_IMPL_FORCEINLINE void operator()(std::int64_t& sum, std::int64_t more) const {
    sum += more;
  }
};
struct UniteBits {
  REDUCEX_IMPL_FORCEINLINE void operator()(std::int64_t& bits, std::int64_t more) const {
    bits |= more;
  }
};

/// A GPU's threads, as `scan_words` takes them. `Members` has their `scan` and their `barrier`.
template <class Members>
struct WordsOf {
  template <class Join>
  REDUCEX_IMPL_DEVICE static Scanned<std::int64_t> scan(std::int64_t word, const Join& join) {
    const auto sums = Members::scan(word, join);
    Members::barrier();
    return sums;
  }
  REDUCEX_IMPL_DEVICE Scanned<std::int64_t> sum(std::int64_t word) const {
    return scan(word, AddWords{});
  }
  REDUCEX_IMPL_DEVICE std::int64_t unite(std::int64_t bits) const {
    return scan(bits, UniteBits{}).all;
  }
};

/// Up to 1,024 threads call this together. It adds the `own` sums of the earlier ones to `before`,
/// and those of all to `all`, unless that is null. `threads.sum(word)` scans integers, and
/// `threads.unite(bits)` gives the bits that any thread has.
REDUCEX_IMPL_ANY_VISITOR
template <class Threads, class Fixed>
REDUCEX_IMPL_FORCEINLINE void scan_words(const Threads& threads, FixedPoint<Fixed>& own,
                                         FixedPoint<Fixed>& before, FixedPoint<Fixed>* all) {
  static_assert(Fixed::words < 63);
  own.normalize();
  std::int64_t used = std::int64_t{own.specials() != 0} << Fixed::words;
  REDUCEX_IMPL_NO_UNROLL
  for (int i = own.low(); i < own.high(); ++i) used |= std::int64_t{own.word(i) != 0} << i;
  used = threads.unite(used);

  constexpr unsigned count_bits = 16;  // Each kind of special term is counted in a field.
  REDUCEX_IMPL_NO_UNROLL
  for (; used != 0; used &= used - 1) {
    const int i = bit_width(static_cast<std::uint64_t>(used & -used)) - 1;
    std::int64_t word = own.word(i);
    for (unsigned kind = 0; i == Fixed::words && kind < special_kinds; ++kind)
      word |= std::int64_t{own.specials() >> kind & 1} << kind * count_bits;
    const auto add = [i](FixedPoint<Fixed>& sum, std::int64_t total) {
      if (i < Fixed::words) return sum.add_scaled(total, static_cast<unsigned>(i * word_bits));
      for (unsigned kind = 0; kind < special_kinds; ++kind) {
        if (static_cast<std::uint16_t>(total >> kind * count_bits) != 0) sum.add_special(kind);
      }
    };
    const Scanned<std::int64_t> sums = threads.sum(word);
    add(before, sums.before);
    if (all != nullptr) add(*all, sums.all);
  }
}

}  // namespace ReduceX::Impl::Scan
