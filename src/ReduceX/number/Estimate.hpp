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

using StrictEstimate = Estimate<StrictArithmetic>;

/// The bits of a + b, or if no double is that, of the neighbour whose last bit is set. That lies on
/// the same side as a + b of any number with fewer bits, so it rounds alike: Boldo and Melquiond,
/// "Emulation of a FMA and correctly rounded sums: proved algorithms using rounding to odd", 2008.
template <class Arithmetic, class Value>
REDUCEX_IMPL_FORCEINLINE std::uint64_t sum_to_odd(Value a, Value b) {
  const std::uint64_t lost = Arithmetic::bits(two_sum(a, b)), sum = Arithmetic::bits(a);
  return Binary64::is_zero(lost) ? sum : (sum - (Binary64::negative(sum ^ lost) ? 1 : 0)) | 1;
}

/// Whether the estimate proves what the exact sum rounds to; if so, `result` is that.
/// Rounding is monotonic, so it does if both ends of a margin round alike. That is the sum of:
/// - 4 * `lost`, since the additions that made `lost` may have rounded it down, by far under half;
/// - 8 ulps of the correction, since each end is itself rounded;
/// - 2^-1019, in case a GPU flushes those two products to zero.
/// With nothing lost there is no margin, so ties and zeros pass.
template <class Arithmetic, class T>
REDUCEX_IMPL_FORCEINLINE bool try_round(const Estimate<Arithmetic>& estimate, T& result) {
  const auto [sum, correction, lost] = estimate;
  const auto margin = Binary64::is_zero(Arithmetic::bits(lost))
                          ? lost
                          : Arithmetic::of(4) * lost +
                                Arithmetic::of(0x1p-50) * Arithmetic::magnitude(correction) +
                                Arithmetic::of(0x1p-1019);
  if constexpr (std::is_same_v<T, double>) {
    const std::uint64_t below = Arithmetic::bits(sum + (correction - margin)),
                        above = Arithmetic::bits(sum + (correction + margin));
    result = bit_cast<double>(below);
    return below == above && !Binary64::is_nan(below);
  } else {
    const std::uint64_t below = sum_to_odd<Arithmetic>(sum, correction - margin),
                        above = sum_to_odd<Arithmetic>(sum, correction + margin);
    result = static_cast<T>(bit_cast<double>(below));
    return ((is_normal_float(below) && is_normal_float(above)) || (below | above) == 0) &&
           bit_cast<std::uint32_t>(result) ==
               bit_cast<std::uint32_t>(static_cast<T>(bit_cast<double>(above)));
  }
}

/// An estimate that takes a sum in parts, from the top down. The `lost` of each part bounds all
/// that is still to come.
template <class Arithmetic = ScalarArithmetic>
struct Refinement {
  using Part = Estimate<Arithmetic>;
  Part sum;  ///< Of the parts so far

  /// Returns an estimate of the whole sum.
  REDUCEX_IMPL_FORCEINLINE Part add(const Part& part) {
    if (!Binary64::is_zero(Arithmetic::bits(part.sum) | Arithmetic::bits(part.correction)))
      sum.add(Part{part.sum, part.correction, {}}), sum.normalize();
    return {sum.sum, sum.correction, sum.lost + part.lost};
  }

  /// The same, but tells whether that proves the `result`. If it does, no more may be added.
  /// No margin could decide a tie that a far smaller term breaks, so that is rounded to odd.
  template <class T>
  REDUCEX_IMPL_FORCEINLINE bool add_and_round(const Part& part, T& result) {
    auto last = sum.correction;
    const auto rest = two_sum(last, part.sum) + part.correction;
    // All that lies behind `last` is within half of `rest`, and so has its sign. That is at most
    // half way to the next double. And `last` is so small that every tie is an even multiple of its
    // unit.
    if (Binary64::is_zero(Arithmetic::bits(sum.lost)) && exponent(part.lost) + 1 < exponent(rest) &&
        Arithmetic::bits(last + rest) == Arithmetic::bits(last) &&
        exponent(last) + 4 < exponent(sum.sum)) {
      const auto odd = bit_cast<double>(sum_to_odd<Arithmetic>(last, rest));
      if (Impl::try_round(Part{sum.sum, Arithmetic::of(odd), {}}, result)) return true;
    }
    return Impl::try_round(add(part), result);
  }

  REDUCEX_IMPL_FORCEINLINE static unsigned exponent(typename Part::Value number) {
    return Binary64::exponent(Arithmetic::bits(number));
  }
};

}  // namespace ReduceX::Impl
