#pragma once

// The exact sum of a segment by some neighbouring lanes of a warp, which read each term once.

#include <ReduceX/algorithm/segmented/Segments.hpp>
#include <ReduceX/collective/WarpJoin.hpp>

namespace ReduceX::Impl::Segmented {

/// A thread reads so many terms before it uses any.
template <class Fixed>
inline constexpr unsigned terms_in_flight = Fixed::of_products ? 4 : 8;

/// `Count` terms that are `step` apart, as bits. Those past the `left` from `first` on are zero.
template <class Problem, unsigned Count, class Rest>
REDUCEX_IMPL_DEVICE void read_terms(const Problem& problem, std::uint64_t first, unsigned step,
                                    unsigned left, typename Problem::Fixed::Term (&terms)[Count],
                                    const Rest& rest) {
  using Term = typename Problem::Fixed::Term;
  REDUCEX_IMPL_UNROLL
  for (unsigned k = 0; k < Count; ++k)
    terms[k] = k * step < left ? bit_cast<Term>(problem.term(first + k * step, rest)) : Term{};
}

template <class Device, class Fixed>
class LaneSum {
  using T = typename Fixed::Scalar;

 public:
  /// A whole warp calls this, with a segment for each `lanes` lanes. The first of those gets its
  /// sum.
  template <class Problem>
  REDUCEX_IMPL_DEVICE static T of(const Problem& problem, std::uint64_t begin, unsigned length,
                                  unsigned lanes) {
    const unsigned lane = Device::thread() & (lanes - 1);
    ShortSum<Fixed> quick;
    Wide wide;
    bool is_wide = false;
    const auto words = [&]() REDUCEX_IMPL_INLINED -> FixedPoint<Fixed>& {
      if (!is_wide) wide.sum.set_front({}), wide.sum.clear();
      is_wide = true;
      return wide.sum;
    };
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = lane; i < length; i += terms_in_flight<Fixed> * lanes) {
      typename Fixed::Term terms[terms_in_flight<Fixed>];
      Segmented::read_terms(problem, begin + i, lanes, length - i, terms,
                            [&](const auto& rest) REDUCEX_IMPL_INLINED { words().add(rest); });
      REDUCEX_IMPL_UNROLL
      for (const auto term : terms) {
        const auto lose = [&](std::uint64_t lost) REDUCEX_IMPL_INLINED { words().add_lost(lost); };
        if (REDUCEX_IMPL_UNLIKELY(!quick.add_to_doubles(term, lose))) words().add_to_words(term);
      }
    }

    auto joined = quick.doubles();
    if (is_wide) joined.spoil();
    Gpu::join_in_warp<Device>(joined, Device::warp_size(), lanes,
                              [](auto& sum, const auto& more) { sum.join(more); });
    T result{};
    const bool failed = lane == 0 && (joined.is_spoilt() || !joined.try_round(result));
    return REDUCEX_IMPL_UNLIKELY(Device::vote(failed) != 0) ? join_words(words(), quick, lanes)
                                                            : result;
  }

 private:
  /// Not touched unless it is needed.
  union Wide {
    FixedPoint<Fixed> sum;
    REDUCEX_IMPL_DEVICE Wide() {}  // NOLINT(*-member-init,*-use-equals-default)
  };

  REDUCEX_IMPL_DEVICE_CALL static T join_words(FixedPoint<Fixed>& own, const ShortSum<Fixed> quick,
                                               unsigned lanes) {
    own.add_to_words(quick);
    own.normalize();
    unsigned specials = own.specials();
    Gpu::join_in_warp<Device>(specials, Device::warp_size(), lanes,
                              [](unsigned& all, unsigned more) { all |= more; });
    FixedPoint<Fixed> total;
    total.add_specials(specials);
    REDUCEX_IMPL_NO_UNROLL
    for (int i = 0; i < Fixed::words; ++i) {
      std::int64_t word = own.word(i);
      if (Device::vote(word != 0) == 0) continue;
      Gpu::join_in_warp<Device>(word, Device::warp_size(), lanes,
                                [](std::int64_t& sum, std::int64_t more) { sum += more; });
      if ((Device::thread() & (lanes - 1)) == 0)
        total.add_scaled(word, static_cast<unsigned>(i * word_bits));
    }
    return (Device::thread() & (lanes - 1)) == 0 ? round_words(total) : T{};
  }
};

}  // namespace ReduceX::Impl::Segmented
