#pragma once

// Sums over neighbouring stretches of terms. The engines take any *problem*, which has:
//
//   Fixed            the format of its terms, which may be products
//   segments()       where they lie
//   term(i, rest)    term i. If there is more to it than one term, `rest(sum)` gets that
//   store(s, sum)    takes the rounded sum of segment s
//   can_reread       whether a term may be asked for again. If so, an Estimate is tried first
//   accumulates      whether a term can have a rest
//   is_checked       whether a GPU reports offsets that do not fit, or makes their sums NaN

#include <ReduceX/Meta.hpp>
#include <ReduceX/number/ThreadSum.hpp>

namespace ReduceX::Impl::Segmented {

inline constexpr const char* segmented_name = "ReduceX::segmented_sum";

/// An array of integers of 4 or 8 bytes. Negative ones read as large.
struct Indices {
  const void* data;
  bool wide;
  std::uint64_t stride = 1;

  REDUCEX_IMPL_FORCEINLINE std::uint64_t operator[](std::uint64_t i) const {
    return at(i * stride);
  }
  REDUCEX_IMPL_FORCEINLINE std::uint64_t at(std::uint64_t place) const {
    return wide ? static_cast<const std::uint64_t*>(data)[place]
                : static_cast<const std::uint32_t*>(data)[place];
  }
};

/// Segment s has the terms from `offsets[s]` up to `offsets[s + 1]`, all from `first` up to `end`.
struct Segments {
  std::uint64_t count;
  Indices offsets;
  std::uint64_t first, end;

  REDUCEX_IMPL_FORCEINLINE std::uint64_t length(std::uint64_t s) const {
    return offsets[s + 1] - offsets[s];
  }
  REDUCEX_IMPL_FORCEINLINE bool admits(std::uint64_t from, std::uint64_t to) const {
    return first <= from && from <= to && to <= end;
  }
};

/// The first segment that is not admitted.
struct Misfit {
  std::uint64_t segment, from, to;
};

/// Adds the terms from `from` up to `to`, one at a time.
template <class Problem, class Sum>
REDUCEX_IMPL_FORCEINLINE void add_each(const Problem& problem, std::uint64_t from, std::uint64_t to,
                                       Sum& sum) {
  REDUCEX_IMPL_NO_UNROLL
  for (; from < to; ++from) {
    sum.add_term(bit_cast<typename Problem::Fixed::Term>(
        problem.term(from, [&](const auto& rest) { sum.add(rest); })));
  }
}

/// One segment by one thread, in the whole range.
template <class Problem>
struct ExactSegment {
  Problem problem;

  REDUCEX_IMPL_FUNCTION void operator()(std::uint64_t s) const {
    using Fixed = typename Problem::Fixed;
    TermStore<Fixed> store;
    ThreadSum<Fixed, TermStore<Fixed>*> total(&store);
    const Indices offsets = problem.segments().offsets;
    Segmented::add_each(problem, offsets[s], offsets[s + 1], total);
    problem.store(s, total.round());
  }
};

}  // namespace ReduceX::Impl::Segmented
