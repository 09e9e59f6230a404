#pragma once

// Sums in doubles on a host, whose rounding mode and flush-to-zero can change at any time.

#include <ReduceX/number/FewDoubles.hpp>
#include <ReduceX/number/Nearest.hpp>

namespace ReduceX::Impl {

class AnyMode {
  static constexpr unsigned never_flushed = Strict::never_flushed;

 public:
  /// The bits of two doubles.
  struct TwoSum {
    std::uint64_t sum, lost;
  };

  /// A two-sum for finite doubles whose sum cannot overflow. Dekker's three operations are exact in
  /// every rounding mode if the two overlap, and otherwise the two are their own answer.
  REDUCEX_IMPL_FORCEINLINE static TwoSum add(std::uint64_t a, std::uint64_t b) {
    const bool in_order = a << 1 >= b << 1;
    const std::uint64_t big = in_order ? a : b, small = in_order ? b : a;
    if (Binary64::exponent(big) - Binary64::exponent(small) > Binary64::fraction_bits)
      return {big, small};
    if (Binary64::exponent(small) >= never_flushed) return add_ordered(big, small);
    constexpr int lift = 2 * never_flushed;
    const TwoSum pair = add_ordered(Strict::scaled(big, lift), Strict::scaled(small, lift));
    return {Strict::scaled(pair.sum, -lift), Strict::scaled(pair.lost, -lift)};
  }

  /// Whether the caller's additions round to nearest.
  REDUCEX_IMPL_FORCEINLINE static bool rounds_to_nearest() {
    if (REDUCEX_IMPL_DEVICE_PASS) return true;
    const Strict one = Strict::of(1), little = Strict::of(0x1p-60);
    return (one + little).bits() == (one - little).bits();
  }

  /// Whether a sum of a few such doubles is finite, and can have no part flushed to zero.
  REDUCEX_IMPL_FORCEINLINE static bool is_tame(std::uint64_t bits) {
    constexpr unsigned least = REDUCEX_IMPL_DEVICE_PASS ? 0 : never_flushed;
    return Binary64::exponent(bits) - least < Binary64::special_exponent - 4 - least ||
           Binary64::is_zero(bits);
  }

 private:
  REDUCEX_IMPL_FORCEINLINE static TwoSum add_ordered(std::uint64_t big, std::uint64_t small) {
    const Strict a = Strict::from_bits(big), b = Strict::from_bits(small), sum = a + b;
    return {sum.bits(), (b - (sum - a)).bits()};
  }
};

/// Rounds the sum of four doubles, given as bits, if a few additions of doubles can.
template <class T>
REDUCEX_IMPL_FORCEINLINE bool try_round_doubles(const std::uint64_t (&bits)[4], T& result) {
  if (!AnyMode::rounds_to_nearest() || !AnyMode::is_tame(bits[0]) || !AnyMode::is_tame(bits[1]))
    return false;
  const Strict first = Strict::from_bits(bits[0]), second = Strict::from_bits(bits[1]);
  if (Binary64::is_zero(bits[2] | bits[3])) return FewDoubles<2>{{first, second}}.try_round(result);
  if (!AnyMode::is_tame(bits[2]) || !AnyMode::is_tame(bits[3])) return false;
  FewDoubles<3> sum{{first, second, Strict::from_bits(bits[2])}};
  return sum.try_join(FewDoubles<1>{{Strict::from_bits(bits[3])}}) && sum.try_round(result);
}

}  // namespace ReduceX::Impl
