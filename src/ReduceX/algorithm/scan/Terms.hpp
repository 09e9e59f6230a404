#pragma once

// How a scan calls a functor, and the short sum in which a GPU first tries its terms.

#include <ReduceX/call/Domain.hpp>
#include <ReduceX/number/Exactly.hpp>
#include <ReduceX/number/ThreadSum.hpp>

namespace ReduceX::Impl::Scan {

/// The only place where a scan over a range calls the user's functor. Returns what that leaves.
template <class T, class F, class Indices>
REDUCEX_IMPL_FORCEINLINE T call(const F& functor, const Indices& indices, T sum, bool final) {
  Impl::call_at(functor, indices, sum, final);
  return sum;
}

/// Two doubles hold a sum whose bits span about 106 places, and are spoilt by any other.
using DoubleDouble = FewDoubles<2>;

/// Like `try_round`, but with no branch, and meaningless if the sum is spoilt.
template <class T>
REDUCEX_IMPL_FORCEINLINE bool round_unspoilt(const DoubleDouble& sum, T& result) {
  const Strict near = sum.level[0] + sum.level[1];
  result = static_cast<T>(near.value);
  if constexpr (std::is_same_v<T, float>) {
    // Rounding twice is harmless among the normal floats, unless the first time made a tie.
    constexpr unsigned spare = Binary64::precision - FloatFormat<T>::precision;
    const bool is_tie = static_cast<std::uint32_t>(near.bits()) << (32 - spare) == 1U << 31;
    return (is_normal_float(near.bits()) || near.is_zero()) && (!is_tie || sum.level[1].is_zero());
  } else {
    return true;
  }
}

template <class T>
using Exact = FixedPoint<FixedFormat<T>>;

template <class T>
REDUCEX_IMPL_FORCEINLINE auto bits_of(T term) {
  return bit_cast<typename FloatFormat<T>::Bits>(term);
}

/// Rounds the sum through each term, after `sum`, for any data. In doubt it adds the terms so far
/// to `sum`, and starts a new estimate from that. Returns how many it has added.
template <class Arithmetic, class T>
REDUCEX_IMPL_FORCEINLINE unsigned round_prefixes(Exact<T>& sum, const T* terms, unsigned count,
                                                 T* prefixes) {
  auto estimate = sum.leading().template estimate<Arithmetic>();
  unsigned added = 0;
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned k = 0; k < count; ++k) {
    estimate.add(Arithmetic::of(Impl::exactly<double>(terms[k])));
    if (!REDUCEX_IMPL_UNLIKELY(!Impl::try_round(estimate, prefixes[k]))) continue;
    sum.add_terms(terms + added, k + 1 - added);
    added = k + 1;
    auto leading = sum.leading();
    prefixes[k] = leading.round();
    estimate = leading.template estimate<Arithmetic>();
  }
  return added;
}

}  // namespace ReduceX::Impl::Scan
