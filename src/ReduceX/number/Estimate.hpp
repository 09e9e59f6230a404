#pragma once

// The narrow window in which a segment or a prefix is summed first. It needs each operation rounded
// to nearest, as written, with subnormals.

#include <ReduceX/number/FewDoubles.hpp>
#include <cmath>

namespace ReduceX::Impl {

/// For a GPU, under any flags. It takes no products.
struct StrictArithmetic {
  using Value = Strict;
  REDUCEX_IMPL_FORCEINLINE static Strict of(double a) { return Strict::of(a); }
  REDUCEX_IMPL_FORCEINLINE static std::uint64_t bits(Strict a) { return a.bits(); }
  REDUCEX_IMPL_FORCEINLINE static Strict magnitude(Strict a) {
#ifdef __NVCC__
    return of(std::fabs(a.value));
#else
    return of(bit_cast<double>(Strict::hide(a.bits() & ~FloatFormat<double>::sign_bit)));
#endif
  }
};

/// Only for code that is compiled in the library, under its flags.
struct ScalarArithmetic {
  using Value = double;
  REDUCEX_IMPL_FORCEINLINE static double of(double a) { return a; }
  REDUCEX_IMPL_FORCEINLINE static std::uint64_t bits(double a) {
    return bit_cast<std::uint64_t>(a);
  }
  REDUCEX_IMPL_FORCEINLINE static double magnitude(double a) { return std::fabs(a); }
  REDUCEX_IMPL_FORCEINLINE static double fused_subtract(double a, double b, double c) {
    return std::fma(a, b, -c);
  }
};

/// A sum as two doubles, and the sum of the magnitudes of what they could not hold.
/// That tells whether their rounded sum is the correctly rounded one. Overflow and special values
/// leave a NaN, which tells that it is not. `Arithmetic::Value` may be a vector, of a sum a lane.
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
    lost = lost + other.lost;
  }
  REDUCEX_IMPL_FORCEINLINE void add(Value term) { correct(two_sum(sum, term)); }

 private:
  REDUCEX_IMPL_FORCEINLINE void correct(Value term) {
    lost = lost + Arithmetic::magnitude(two_sum(correction, term));
  }
};

/// Whether the estimate proves what the exact sum rounds to; if so, `result` is that.
/// Rounding is monotonic, so it does if both ends of its margin round alike. The margin covers the
/// roundings of `lost` and of the ends, and its own products if those are flushed. With nothing
/// lost there is none, so ties and zeros pass.
template <class Arithmetic, class T>
REDUCEX_IMPL_FORCEINLINE bool try_round(const Estimate<Arithmetic>& estimate, T& result) {
  using Wide = FloatFormat<double>;
  auto near = estimate.sum, rest = estimate.correction;
  if constexpr (std::is_same_v<T, float>) rest = two_sum(near, rest);
  const auto rounded = std::is_same_v<T, float> ? near : rest;
  const bool exact = Wide::is_zero(Arithmetic::bits(estimate.lost)) &&
                     (std::is_same_v<T, double> || Wide::is_zero(Arithmetic::bits(rest)));
  const auto margin = exact ? estimate.lost
                            : Arithmetic::of(4) * estimate.lost +
                                  Arithmetic::of(0x1p-50) * Arithmetic::magnitude(rounded) +
                                  Arithmetic::of(0x1p-1019);
  const std::uint64_t below = Arithmetic::bits(near + (rest - margin)),
                      above = Arithmetic::bits(near + (rest + margin));
  result = static_cast<T>(bit_cast<double>(below));
  if constexpr (std::is_same_v<T, double>) {
    return below == above && !Wide::is_nan(below);
  } else {
    // A conversion may flush a subnormal, or under fast math take no result for infinite.
    constexpr unsigned bias = Wide::special_exponent / 2,
                       most = FloatFormat<T>::special_exponent / 2;
    return (Wide::exponent(below) - (bias - most + 1) < 2 * most - 1 || (below | above) == 0) &&
           !Wide::is_special(above) &&
           bit_cast<std::uint32_t>(result) ==
               bit_cast<std::uint32_t>(static_cast<T>(bit_cast<double>(above)));
  }
}

}  // namespace ReduceX::Impl
