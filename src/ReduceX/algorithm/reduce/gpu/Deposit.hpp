#pragma once

// Moves what a functor left into a sink: a BlockSum, or a GridSum where there is none.

#include <ReduceX/call/Reduction.hpp>

namespace ReduceX::Impl::Gpu {

template <class Sink, class Reduction, int Count>
REDUCEX_IMPL_DEVICE void deposit_terms(const Sink& sink, const Reduction& reduction,
                                       const typename Reduction::Terms (&terms)[Count]) {
  reduction.for_exact([&](auto i, const auto& part) REDUCEX_IMPL_INLINED {
    using Part = Plain<decltype(part)>;
    const auto add = [&](int c) REDUCEX_IMPL_INLINED {
      typename Part::Fixed::Term own[Count];
      REDUCEX_IMPL_UNROLL
      for (int k = 0; k < Count; ++k) own[k] = part.bits(terms[k][i], c);
      sink.template row<typename Part::Fixed>(part.digit_of(c)).add_terms(own);
    };
    // Unrolled, the terms stay in registers; many would not, and would only swell the code.
    if constexpr (Part::capacity <= 32) {
      REDUCEX_IMPL_UNROLL
      for (int c = 0; c < Part::capacity; ++c) add(c);
    } else {
      REDUCEX_IMPL_NO_UNROLL
      for (int c = 0; c < part.components(); ++c) add(c);
    }
  });
}

/// What the last call of the functor left in its accumulators, other than their fronts.
template <class Sink, class Reduction>
REDUCEX_IMPL_DEVICE void deposit_rest(const Sink& sink, const Reduction& reduction,
                                      const typename Reduction::Kept& kept) {
  reduction.for_each_rest(
      kept, [&](auto /*i*/, const auto& part, int c, const auto& sum) REDUCEX_IMPL_INLINED {
        sum.add_to(sink.template row<typename Plain<decltype(sum)>::Fixed>(part.digit_of(c)));
      });
}

}  // namespace ReduceX::Impl::Gpu
