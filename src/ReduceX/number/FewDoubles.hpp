#pragma once

#include <ReduceX/number/FloatFormat.hpp>
#include <ReduceX/number/Nearest.hpp>

namespace ReduceX::Impl {

/// Exactly what `sum`, which is a + b, has rounded off (TwoSum: Knuth, The Art of Computer
/// Programming 2, 4.2.2). That needs each operation rounded to nearest, as written, with
/// subnormals. Overflow leaves no finite result.
template <class Value>
REDUCEX_IMPL_FORCEINLINE Value lost_by_sum(Value a, Value b, Value sum) {
  const Value added = sum - a;
  return (a - (sum - added)) + (b - added);
}

/// Adds, and returns what the addition rounded off.
template <class Value>
REDUCEX_IMPL_FORCEINLINE Value two_sum(Value& total, Value term) {
  const Value before = total;
  total = before + term;
  return lost_by_sum(before, term, total);
}

/// Whether this code flushes subnormal doubles to zero on a GPU. Only AMD's can, under
/// -fdenormal-fp-math. No macro tells, but an optimising compiler knows the answer.
REDUCEX_IMPL_FORCEINLINE bool gpu_flushes_doubles() {
#ifdef __AMDGCN__
  return bit_cast<std::uint64_t>(__builtin_canonicalize(0x1p-1074)) == 0;
#else
  return false;
#endif
}

/// A double whose operations a GPU does as written, whatever the user's flags. They are never fused
/// or reordered, and round to nearest. Sums keep their subnormals; products need not.
struct Strict {
  /// From this exponent field up, a double's last bit is worth a normal number.
  static constexpr unsigned never_flushed = Binary64::precision + 1;

  double value;

#ifdef __CUDA_ARCH__
  REDUCEX_IMPL_FORCEINLINE Strict operator+(Strict b) const { return {__dadd_rn(value, b.value)}; }
  REDUCEX_IMPL_FORCEINLINE Strict operator-(Strict b) const { return {__dsub_rn(value, b.value)}; }
  REDUCEX_IMPL_FORCEINLINE Strict operator*(Strict b) const { return {__dmul_rn(value, b.value)}; }
  REDUCEX_IMPL_FORCEINLINE static Strict of(double x) { return {x}; }
#else
  REDUCEX_IMPL_FORCEINLINE Strict operator+(Strict b) const {
    return may_flush(b) ? add_tiny(bits(), b.bits()) : of(value + b.value);
  }
  REDUCEX_IMPL_FORCEINLINE Strict operator-(Strict b) const {
    return may_flush(b) ? add_tiny(bits(), b.bits() ^ Binary64::sign_bit) : of(value - b.value);
  }
  REDUCEX_IMPL_FORCEINLINE Strict operator*(Strict b) const { return of(value * b.value); }
  /// Hides from the compiler where `x` came from.
  REDUCEX_IMPL_FORCEINLINE static Strict of(double x) {
#if defined(__AMDGCN__)
    asm("" : "+v"(x));
#elif defined(__SYCL_DEVICE_ONLY__)  // Intel's runtime cannot link a kernel with inline assembly.
    const volatile double hidden = x;
    x = hidden;
#elif defined(__SSE2__)  // Volatile, so that no operation moves past a change of rounding mode.
    asm volatile("" : "+x"(x));
#elif defined(__aarch64__)
    asm volatile("" : "+w"(x));
#else
    asm volatile("" : "+m"(x));
#endif
    return {x};
  }
#endif
  REDUCEX_IMPL_FORCEINLINE static Strict from_bits(std::uint64_t bits) {
    return of(bit_cast<double>(bits));
  }

  /// Under fast math, Clang takes no double for a NaN or an infinity, unless it cannot tell that
  /// some bits are a double's.
  REDUCEX_IMPL_FORCEINLINE static std::uint64_t hide(std::uint64_t bits) {
#if defined(__AMDGCN__)
    asm("" : "+v"(bits));
#elif defined(__CUDA_ARCH__) && !defined(__NVCC__)
    asm("" : "+l"(bits));
#endif
    return bits;
  }
  REDUCEX_IMPL_FORCEINLINE std::uint64_t bits() const {
    return hide(bit_cast<std::uint64_t>(value));
  }
  REDUCEX_IMPL_FORCEINLINE static Strict nan() { return from_bits(hide(Binary64::quiet_nan)); }
  REDUCEX_IMPL_FORCEINLINE bool is_zero() const { return Binary64::is_zero(bits()); }

  /// Times 2^binades, in integers. The result must be a double.
  REDUCEX_IMPL_FORCEINLINE static std::uint64_t scaled(std::uint64_t bits, int binades) {
    return double_bits(
        Binary64::negative(bits), Binary64::mantissa(bits),
        static_cast<int>(Binary64::position(bits)) + Binary64::unit_exponent + binades);
  }

 private:
  /// Whether both exponent fields are below 128, and one number is not zero. Beside a number from
  /// twice `never_flushed` up, a subnormal changes no sum, and no sum is one.
  REDUCEX_IMPL_FORCEINLINE bool may_flush(Strict b) const {
    static_assert(2 * never_flushed <= 128);
    return gpu_flushes_doubles() &&
           ((bits() | b.bits()) << 1) - 1 < (std::uint64_t{128} << Binary64::precision) - 1;
  }

  /// A sum that is subnormal is exact, so it rounds alike among the normal numbers.
  REDUCEX_IMPL_OUT_OF_LINE static Strict add_tiny(std::uint64_t a, std::uint64_t b) {
    constexpr int lift = 2 * never_flushed;
    return from_bits(scaled(
        of(from_bits(scaled(a, lift)).value + from_bits(scaled(b, lift)).value).bits(), -lift));
  }
};

/// Adds if that rounds nothing off, and says whether it did. Otherwise `total` means nothing.
REDUCEX_IMPL_FORCEINLINE bool add_exactly(Strict& total, Strict term) {
#if defined(__CUDA_ARCH__) && defined(__NVCC__)  // Clang's fast math would not compare a NaN.
  // Half of a two-sum's operations. No term is infinite here: a two-sum has made that a NaN.
  const double below = __dadd_rd(total.value, term.value);
  total.value = __dadd_ru(total.value, term.value);
  return total.value == below;
#else
  return two_sum(total, term).is_zero();
#endif
}

/// An exact sum of a few finite doubles. Each level holds what the one before it has lost.
template <int Levels>
struct FewDoubles {
  static constexpr int levels = Levels;
  Strict level[Levels];

  /// Adds with no branch, and says whether that lost nothing. Otherwise this sum means nothing.
  template <int Others>
  REDUCEX_IMPL_FORCEINLINE bool try_join(const FewDoubles<Others>& other) {
    bool exact = true;
    for (int first = 0; first < Others; ++first) {
      Strict lost = other.level[first];
      for (int k = first; k + 1 < Levels; ++k) lost = two_sum(level[k], lost);
      exact &= add_exactly(level[Levels - 1], lost);
    }
    return exact;
  }
  /// The same, but a sum that loses anything is spoilt, and so is any that it joins.
  template <int Others>
  REDUCEX_IMPL_FORCEINLINE void add(const FewDoubles<Others>& other) {
    if (!try_join(other)) spoil();
  }
  REDUCEX_IMPL_FORCEINLINE bool is_zero() const {
    std::uint64_t bits = 0;
    for (const Strict each : level) bits |= bit_cast<std::uint64_t>(each);
    return Binary64::is_zero(bits);
  }
  REDUCEX_IMPL_FORCEINLINE void spoil() { level[Levels - 1] = Strict::nan(); }
  REDUCEX_IMPL_FORCEINLINE bool is_spoilt() const {
    return Binary64::is_special(level[Levels - 1].bits());
  }
};

}  // namespace ReduceX::Impl
