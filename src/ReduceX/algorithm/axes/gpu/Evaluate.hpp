#pragma once

#include <ReduceX/algorithm/axes/Problem.hpp>
#include <ReduceX/algorithm/reduce/gpu/ReduceKernel.hpp>

namespace ReduceX::Impl::Along {

/// Calls the functor for the reduced points from `first` up to `end` that are `step` apart, in
/// rounds, so that the loads of a round overlap. `take_rest(kept)` follows each call, and
/// `take(terms, count)` each round. The terms past `count` are zero.
template <class Problem, class F, class Reduction, class TakeRest, class Take>
REDUCEX_IMPL_DEVICE void evaluate(const Problem& problem, const F& functor,
                                  const Reduction& reduction, const typename Problem::Point& point,
                                  std::uint64_t first, std::uint64_t end, unsigned step,
                                  typename Reduction::Values& values, const TakeRest& take_rest,
                                  const Take& take) {
  constexpr unsigned unroll = Gpu::unroll_for<Reduction>();
  if (first >= end) return;
  auto along = problem.reduced.point(first);
  const auto stride = problem.reduced.point(step);
  typename Reduction::Kept kept;
  const auto call = [&](auto& terms) REDUCEX_IMPL_INLINED {
    Gpu::call_functor(functor, problem.indices(point, along), reduction, values, kept, terms);
    take_rest(kept);
    problem.reduced.advance(along, stride);
  };
  REDUCEX_IMPL_NO_UNROLL
  for (; first < end; first += unroll * step) {
    const unsigned left =
        end - first < unroll * step ? static_cast<unsigned>(end - first) : unroll * step;
    typename Reduction::Terms terms[unroll] = {};
    if (left > (unroll - 1) * step) {
      REDUCEX_IMPL_UNROLL
      for (auto& each : terms) call(each);
    } else {
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k != unroll - 1; ++k) {
        if (k * step < left) call(terms[k]);
      }
    }
    take(terms, left);
  }
}

}  // namespace ReduceX::Impl::Along
