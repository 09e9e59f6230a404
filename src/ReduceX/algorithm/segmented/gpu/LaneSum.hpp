#pragma once

// The sum of a segment by some neighbouring lanes of a warp.

#include <ReduceX/algorithm/segmented/Problems.hpp>
#include <ReduceX/algorithm/segmented/Segments.hpp>
#include <ReduceX/collective/GroupSum.hpp>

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
  for (unsigned k = 0; k < Count; ++k) {
    // Reading the first again needs no branch, so loads that depend on others overlap too.
    const bool exists = k * step < left, reads = exists || Problem::can_reread;
    const Term term =
        reads ? bit_cast<Term>(problem.term(first + (exists ? k * step : 0), rest)) : Term{};
    terms[k] = exists ? term : Term{};
  }
}
/// A compiler would multiply each term's number by the stride.
template <class T, class Term, unsigned Count, class Rest>
REDUCEX_IMPL_DEVICE void read_terms(const ArrayProblem<T>& problem, std::uint64_t first,
                                    unsigned step, unsigned left, Term (&terms)[Count],
                                    const Rest& /*rest*/) {
  std::uint64_t place = (first - problem.where.first) * problem.term_stride;
  REDUCEX_IMPL_UNROLL
  for (unsigned k = 0; k < Count; ++k, place += step * problem.term_stride)
    terms[k] = k * step < left ? bit_cast<Term>(problem.terms[place]) : 0;
}

/// A whole warp calls this. Each `count` lanes have a segment, and all get its sum. Terms that can
/// be read again are only estimated, unless that leaves any of the segments in doubt.
template <class Device, class Problem>
REDUCEX_IMPL_DEVICE auto sum_in_lanes(const Problem& problem, std::uint64_t begin, unsigned length,
                                      unsigned count) {
  using Fixed = typename Problem::Fixed;
  const auto lanes = Gpu::Lanes<Device>::of(Device::thread(), count);
  typename Fixed::Scalar sum{};
  typename Fixed::Term terms[terms_in_flight<Fixed>];
  if constexpr (Problem::can_reread) {
    TermEstimate own{};
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = lanes.rank(); i < length; i += terms_in_flight<Fixed> * count) {
      Segmented::read_terms(problem, begin + i, count, length - i, terms, Ignore{});
      REDUCEX_IMPL_UNROLL
      for (const auto term : terms) own.add_term(term);
    }
    if (REDUCEX_IMPL_UNLIKELY(Device::vote(!Impl::try_round(lanes.reduce(own.estimate), sum)) !=
                              0)) {
      const auto read = [&](unsigned k) REDUCEX_IMPL_INLINED {
        return problem.term(begin + (lanes.rank() + k * count));
      };
      Gpu::store_in_doubt(
          lanes, Impl::addends_of<Fixed>((length + count - 1 - lanes.rank()) / count, read),
          Output<void>{&sum}, 0);
    }
  } else {
    TermStore<Fixed> store;
    ThreadSum<Fixed, TermStore<Fixed>*> own(&store);
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = lanes.rank(); i < length; i += terms_in_flight<Fixed> * count) {
      Segmented::read_terms(problem, begin + i, count, length - i, terms,
                            [&](const auto& rest)
                                REDUCEX_IMPL_INLINED { own = Gpu::plus(own, rest); });
      REDUCEX_IMPL_NO_UNROLL
      for (unsigned k = 0; k < terms_in_flight<Fixed> && k * count < length - i; ++k)
        own.add_term(Impl::shift_out(terms));
    }
    Gpu::store_sum(lanes, own, Output<void>{&sum}, 0);
  }
  return sum;
}

}  // namespace ReduceX::Impl::Segmented
