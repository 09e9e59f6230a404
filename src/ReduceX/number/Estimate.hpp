#pragma once

// A sum in twice the precision, as in Ogita, Rump and Oishi, "Accurate sum and dot product", 2005,
// with a running bound on its error. It needs each operation rounded to nearest, as written.

#include <ReduceX/number/FewDoubles.hpp>
#include <cmath>

namespace ReduceX::Impl {

/// For a GPU, under any flags.
struct StrictArithmetic {
  using Value = Strict;
  REDUCEX_IMPL_FORCEINLINE static Strict of(double a) { return Strict::of(a); }
  REDUCEX_IMPL_FORCEINLINE static std::uint64_t bits(Strict a) { return a.bits(); }
  REDUCEX_IMPL_FORCEINLINE static Strict magnitude(Strict a) {
#ifdef __NVCC__
    return of(std::fabs(a.value));
#else
    return of(bit_cast<double>(Strict::hide(a.bits() & ~Binary64::sign_bit)));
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
};

/// A sum as two doubles, and a bound on what they could not hold.
/// That tells whether their rounded sum is the correctly rounded one. Overflow and special values
/// leave a NaN, which tells that it is not. `Arithmetic::Value` may be a vector, of a sum a lane.
template <class Arithmetic = ScalarArithmetic>
struct Estimate {
  using Value = typename Arithmetic::Value;
  Value sum, correction, lost;

  /// Short of overflow, a.add(b) and b.add(a) give the same, so lanes that swap estimates agree.
  REDUCEX_IMPL_FORCEINLINE void add(const Estimate& other) {
    lost = lost + other.lost;
    correct(other.correction);
    add(other.sum);
  }
  REDUCEX_IMPL_FORCEINLINE void add(Value term) { correct(two_sum(sum, term)); }

  /// After cancellation the correction may be the larger of the two, which proves little.
  REDUCEX_IMPL_FORCEINLINE void normalize() { correction = two_sum(sum, correction); }

  /// Adds a term that is far less than the sum.
  REDUCEX_IMPL_FORCEINLINE void correct(Value term) {
#if defined(__CUDA_ARCH__) && defined(__NVCC__)
    if constexpr (std::is_same_v<Value, Strict>) {  // In half of a two-sum's operations.
      const Strict below{__dadd_rd(correction.value, term.value)};
      correction.value = __dadd_ru(correction.value, term.value);
      lost = lost + (correction - below);
    } else
#endif
      lost = lost + Arithmetic::magnitude(two_sum(correction, term));
  }
};

/// Whether the estimate proves what the exact sum rounds to; if so, `result` is that.
/// Rounding is monotonic, so it does if both ends of a margin round alike. That is the sum of:
/// - 4 * `lost`, since the additions that made `lost` may have rounded it down, by far under half;
/// - 8 ulps of the number that the margin is added to, since each end is itself rounded;
/// - 2^-1019, in case a GPU flushes those two products to zero.
/// With nothing lost there is no margin, so ties and zeros pass.
template <class Arithmetic, class T>
REDUCEX_IMPL_FORCEINLINE bool try_round(const Estimate<Arithmetic>& estimate, T& result) {
  auto near = estimate.sum, rest = estimate.correction;
  if constexpr (std::is_same_v<T, float>) rest = two_sum(near, rest);
  const auto rounded = std::is_same_v<T, float> ? near : rest;
  const bool exact = Binary64::is_zero(Arithmetic::bits(estimate.lost)) &&
                     (std::is_same_v<T, double> || Binary64::is_zero(Arithmetic::bits(rest)));
  const auto margin = exact ? estimate.lost
                            : Arithmetic::of(4) * estimate.lost +
                                  Arithmetic::of(0x1p-50) * Arithmetic::magnitude(rounded) +
                                  Arithmetic::of(0x1p-1019);
  const std::uint64_t below = Arithmetic::bits(near + (rest - margin)),
                      above = Arithmetic::bits(near + (rest + margin));
  result = static_cast<T>(bit_cast<double>(below));
  if constexpr (std::is_same_v<T, double>) {
    return below == above && !Binary64::is_nan(below);
  } else {
    return (is_normal_float(below) || (below | above) == 0) && !Binary64::is_special(above) &&
           bit_cast<std::uint32_t>(result) ==
               bit_cast<std::uint32_t>(static_cast<T>(bit_cast<double>(above)));
  }
}

}  // namespace ReduceX::Impl
