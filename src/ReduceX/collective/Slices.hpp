#pragma once

// A group cuts all its members' doubles at the same places, so that the slices add up with no
// rounding: the extraction of Rump, Ogita and Oishi, "Accurate floating-point summation", 2008.

#include <ReduceX/collective/Groups.hpp>
#include <ReduceX/number/ThreadSum.hpp>

namespace ReduceX::Impl::Gpu {

struct Slices {
  Strict high, low;
  REDUCEX_IMPL_FORCEINLINE void add(const Slices& more) {
    high = high + more.high, low = low + more.low;
  }
};

/// Let there be at most 2^h doubles, h >= 2, each below 2^(e + 1). Adding and subtracting
/// 1.5 * 2^(e + h) rounds one to a multiple of 2^(e + h - 52), and leaves at most half of that. Any
/// sum of those multiples is at most 2^53 of them, so it is exact. The second cut repeats that on
/// what is left, with e + h - 53 for e.
struct Cuts {
  unsigned top, headroom;  ///< The exponent field of 2^e, and h.

  REDUCEX_IMPL_FORCEINLINE bool overflow() const {
    return top + headroom >= Binary64::special_exponent - 1;
  }
  /// At least 2^h times any of the doubles.
  REDUCEX_IMPL_FORCEINLINE Strict bound() const {
    return Strict::from_bits(Binary64::one_and_a_half(top + headroom + 1));
  }

  /// Moves the two slices of `number` to `sum`.
  REDUCEX_IMPL_FORCEINLINE void take(Strict& number, Slices& sum) const {
    const unsigned second =
        top + 2 * headroom > Binary64::precision ? top + 2 * headroom - Binary64::precision : 1;
    const Strict upper = Strict::from_bits(Binary64::one_and_a_half(top + headroom)),
                 lower = Strict::from_bits(Binary64::one_and_a_half(second));
    const Strict high = (upper + number) - upper, rest = number - high,
                 low = (lower + rest) - lower;
    number = rest - low;
    sum.add({high, low});
  }
};

/// The sum of the members' estimates, to about 2^-80 of the largest.
template <class Group>
REDUCEX_IMPL_DEVICE StrictEstimate sum_slices(const Group& group, StrictEstimate own) {
  constexpr unsigned headroom = Group::size_bits + 1;
  // The second slice's unit is 2^(e - depth). So high an e makes that normal, and above `lost`.
  constexpr unsigned depth = 2 * (Binary64::precision - headroom) - 1;
  const unsigned top =
      larger(larger(Binary64::exponent(own.sum.bits()), Binary64::exponent(own.correction.bits())),
             Binary64::exponent(own.lost.bits()) + depth + 1);
  const Cuts cuts{
      group.reduce(top, [](unsigned& most, unsigned other) { most = larger(most, other); }),
      headroom};
  if (cuts.overflow()) return {{}, {}, Strict::nan()};

  Slices slices{};
  cuts.take(own.sum, slices), cuts.take(own.correction, slices);
  const bool is_inexact =
      group.any(!Binary64::is_zero(own.sum.bits() | own.correction.bits() | own.lost.bits()));
  slices = group.reduce(slices);
  // Each of 2^(h - 1) members leaves two halves of that unit, and less than one as `lost`.
  return {slices.high, slices.low,
          is_inexact ? Cuts{cuts.top - depth - 1, headroom}.bound() : Strict{}};
}

/// The slices that a round of `peel` has taken, and the top and the count of what it has left.
struct Round {
  Slices slices;
  unsigned top, count;
  REDUCEX_IMPL_FORCEINLINE void add(const Round& more) {
    slices.add(more.slices), top = larger(top, more.top), count += more.count;
  }
};

/// Takes slices off all that the members have kept, and off one `extra` double of each, from the
/// top down. Each round starts at the largest number that is left, and so skips gaps. It then calls
/// `is_enough(cuts, slices, bound)` with the sum of its slices, and a bound on any sum of what is
/// left. Returns false if that never agreed, or if doubles cannot serve.
template <class Group, class Sum, class IsEnough>
REDUCEX_IMPL_DEVICE bool peel(const Group& group, const Sum& own, Strict extra,
                              const IsEnough& is_enough) {
  Strict left[Plain<decltype(own.store())>::capacity * (Sum::Fixed::of_products ? 2 : 1) + 4];
  Round round{};
  const auto keep = [&](Strict number) REDUCEX_IMPL_INLINED {
    if (!number.is_zero())
      left[round.count++] = number,
      round.top = larger(round.top, Binary64::position(number.bits()));
  };
  keep(extra), keep(own.doubles().level[0]), keep(own.doubles().level[1]);
  DeviceForm::for_each_kept(own, keep);

  REDUCEX_IMPL_NO_UNROLL
  for (Cuts cuts{0, 0};;) {
    const Round all = group.reduce(round);
    const Cuts next{all.top, static_cast<unsigned>(bit_width(all.count | 2))};
    if (next.overflow()) return false;
    if ((cuts.top != 0 || all.count == 0) &&
        is_enough(cuts, all.slices, all.count == 0 ? Strict{} : next.bound()))
      return true;
    if (all.count == 0) return false;
    const unsigned count = round.count;
    cuts = next, round = {};
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < count; ++k) {
      Strict number = left[k];
      cuts.take(number, round.slices), keep(number);
    }
  }
}

/// Adds a round's slices to `sum`, and returns that with the `bound` on the rest.
REDUCEX_IMPL_FORCEINLINE StrictEstimate add_slices(StrictEstimate& sum, const Slices& slices,
                                                   Strict bound) {
  if (!Binary64::is_zero(slices.high.bits() | slices.low.bits()))
    sum.add(StrictEstimate{slices.high, slices.low, {}}), sum.normalize();
  return {sum.sum, sum.correction, sum.lost + bound};
}

}  // namespace ReduceX::Impl::Gpu
