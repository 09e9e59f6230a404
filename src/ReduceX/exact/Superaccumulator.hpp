#pragma once

#include <ReduceX/exact/Accumulator.hpp>

namespace ReduceX {

/// An exact sum of values of type T, as a trivially copyable value on host and device.
/// It starts at zero. T is float, double, or any type with `Components`.
template <class T>
class Superaccumulator : public Impl::Accumulator<Superaccumulator<T>, T, 1> {
 public:
  // Not defaulted: `Superaccumulator{}` would then zero every byte first.
  // NOLINTNEXTLINE(modernize-use-equals-default)
  REDUCEX_IMPL_FORCEINLINE Superaccumulator() {}
  using Superaccumulator::Accumulator::Accumulator;
};

}  // namespace ReduceX
