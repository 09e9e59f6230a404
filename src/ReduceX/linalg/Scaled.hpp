#pragma once

#include <ReduceX/number/FloatFormat.hpp>
#include <cmath>

namespace ReduceX::Impl {

/// How spmv and gemv store a row's rounded sum. Only code that is compiled in the library, under
/// its flags, calls this. Processors disagree on a NaN's bits, so there is only the one.
template <class T>
struct Scaled {
  T alpha, beta;

  REDUCEX_IMPL_FORCEINLINE void operator()(T& result, T sum) const {
    using Format = FloatFormat<T>;
    const T value = beta == 0 ? alpha * sum : std::fma(alpha, sum, beta * result);
    result = Format::is_nan(bit_cast<typename Format::Bits>(value))
                 ? bit_cast<T>(+Format::quiet_nan)
                 : value;
  }
};

}  // namespace ReduceX::Impl
