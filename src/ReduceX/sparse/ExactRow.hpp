#pragma once

#include <ReduceX/exact/Rounding.hpp>
#include <ReduceX/sparse/Problem.hpp>

namespace ReduceX::Impl::Sparse {

/// One row by one thread, in the whole range of products.
template <class T>
struct ExactRow {
  Problem<T> problem;

  REDUCEX_IMPL_FUNCTION void operator()(std::uint64_t row) const {
    FixedPoint<Span<T, 2>> sum;
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t k = problem.offsets[row], end = problem.offsets[row + 1]; k < end; ++k)
      sum.add_term(bit_cast<typename Span<T, 2>::Term>(problem.factors(k)));
    problem.store(row, round_sum(sum));
  }
};

}  // namespace ReduceX::Impl::Sparse
