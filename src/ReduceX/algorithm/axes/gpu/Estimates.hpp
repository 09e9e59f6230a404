#pragma once

// Products cost twice as much as other terms in integers. Where they can be read again, they are
// first summed as estimates, which are an ordinary reduction to the kernels. The exact ones then
// take only the sums that are left in doubt.

#include <ReduceX/algorithm/axes/Problem.hpp>
#include <ReduceX/algorithm/axes/gpu/Cut.hpp>
#include <ReduceX/call/OrdinaryPart.hpp>

namespace ReduceX::Impl::Along {

/// A functor says so by `estimates_first`, and then takes a TermEstimate in place of its sum.
template <class F, class = void>
inline constexpr bool estimates_first = false;
template <class F>
inline constexpr bool estimates_first<F, std::enable_if_t<F::estimates_first>> = true;

template <class F>
using EstimatePart = OrdinaryPart<Nothing, Hooks<F, TermEstimate>, void>;

/// A problem whose one result is a rounded sum of `Fixed`s.
template <class Problem, class Fixed>
struct Estimated : Problem {
  Doubts doubts;
  Target<Problem::Kept::rank> flags;

  template <class Reduction, class F>
  REDUCEX_IMPL_FORCEINLINE void store_values(const Reduction& /*reduction*/, const F& /*functor*/,
                                             const typename Problem::Point& point,
                                             typename Reduction::Values& values) const {
    StrictEstimate sum = values[At<0>{}].estimate;
    typename Fixed::Scalar rounded;
    sum.normalize();
    const bool is_proven = Impl::try_round(sum, rounded);
    *flags.at(point) = is_proven ? 0 : 1;
    if (!is_proven) return void(Kokkos::atomic_exchange(doubts.any, doubts.stamp));
    this->finish(this->output(At<0>{}, point).template number<Fixed>(0), rounded);
  }
};

}  // namespace ReduceX::Impl::Along
