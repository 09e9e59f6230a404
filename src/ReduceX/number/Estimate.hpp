#pragma once

// The narrow window in which a row is summed first. It needs each operation rounded to nearest, as
// written, with subnormals.

#include <ReduceX/number/FewDoubles.hpp>
#include <cmath>

#ifdef __FAST_MATH__
#error "A row's estimate needs each operation rounded to double, as written."
#endif

namespace ReduceX::Impl::Sparse {

struct ScalarArithmetic {
  using Value = double;
  REDUCEX_IMPL_FORCEINLINE static double magnitude(double a) { return std::fabs(a); }
  REDUCEX_IMPL_FORCEINLINE static double fused_subtract(double a, double b, double c) {
    return std::fma(a, b, -c);
  }
};

/// A sum of products as two doubles, and the sum of the magnitudes of what they could not hold.
/// That tells whether their rounded sum is the correctly rounded one. Overflow and special values
/// leave a NaN, which tells that it is not. `Arithmetic::Value` may be a vector, of a row a lane.
template <class Arithmetic = ScalarArithmetic>
struct Estimate {
  using Value = typename Arithmetic::Value;
  Value sum, correction, lost;

  /// The factors came from Ts.
  template <class T>
  REDUCEX_IMPL_FORCEINLINE void add_product(Value a, Value b) {
#ifdef __CUDA_ARCH__
    const Value rounded = __dmul_rn(a, b);  // Never fused, whatever the flags.
#else
    const Value rounded = a * b;
#endif
    add(rounded);
    if constexpr (std::is_same_v<T, double>) {
      correct(Arithmetic::fused_subtract(a, b, rounded));
      // Below this, a product's error may itself be rounded.
      const Value tiny = Value{} + 0x1p-960;
      lost += ((Arithmetic::magnitude(rounded) < tiny) & (a != 0) & (b != 0)) ? tiny : Value{};
    }
  }

  REDUCEX_IMPL_FORCEINLINE void add(const Estimate& other) {
    add(other.sum);
    correct(other.correction);
    lost += other.lost;
  }

 private:
  REDUCEX_IMPL_FORCEINLINE void add(Value term) { correct(two_sum(sum, term)); }
  REDUCEX_IMPL_FORCEINLINE void correct(Value term) {
    lost += Arithmetic::magnitude(two_sum(correction, term));
  }
};

/// Whether the estimate proves what the exact sum rounds to; if so, `result` is that.
/// Rounding is monotonic, so it does if both ends of its margin round alike. The margin covers the
/// roundings of `lost` and of the ends. With nothing lost there is none, so ties and zeros pass.
template <class T>
REDUCEX_IMPL_FORCEINLINE bool try_round(const Estimate<>& estimate, T& result) {
  const auto [sum, correction, lost] = estimate;
  T other;
  if constexpr (std::is_same_v<T, double>) {
    const double margin = lost == 0 ? 0 : 4 * lost + 0x1p-50 * std::fabs(correction);
    result = sum + (correction - margin);
    other = sum + (correction + margin);
  } else {
    const double near = sum + correction;
    const bool exact = lost == 0 && near - sum == correction && near - correction == sum;
    const double margin = exact ? 0 : 4 * lost + 0x1p-50 * std::fabs(near);
    result = static_cast<T>(near - margin);
    other = static_cast<T>(near + margin);
  }
  using Bits = typename FloatFormat<T>::Bits;
  return result == other && bit_cast<Bits>(result) == bit_cast<Bits>(other);
}

}  // namespace ReduceX::Impl::Sparse
