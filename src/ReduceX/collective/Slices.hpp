#pragma once

// A group cuts all its members' doubles at the same places, so that the slices add up with no
// rounding: the extraction of Rump, Ogita and Oishi, "Accurate floating-point summation", 2008.

#include <ReduceX/collective/Groups.hpp>
#include <ReduceX/number/ThreadSum.hpp>

namespace ReduceX::Impl::Gpu {

struct Slices {
  Strict high, low;
  // By value, as those of a packed Round may not be aligned.
  REDUCEX_IMPL_FORCEINLINE friend Slices operator+(Slices a, Slices b) {
    return {a.high + b.high, a.low + b.low};
  }
  REDUCEX_IMPL_FORCEINLINE void add(const Slices& more) { *this = *this + more; }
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

  /// The exponent field of the second cut's constant.
  REDUCEX_IMPL_FORCEINLINE unsigned second() const {
    return top + 2 * headroom > Binary64::precision ? top + 2 * headroom - Binary64::precision : 1;
  }
  /// Takes the two slices off `number`.
  REDUCEX_IMPL_FORCEINLINE Slices take(Strict& number) const {
    const Strict upper = Strict::from_bits(Binary64::one_and_a_half(top + headroom)),
                 lower = Strict::from_bits(Binary64::one_and_a_half(second()));
    const Strict high = (upper + number) - upper, rest = number - high,
                 low = (lower + rest) - lower;
    number = rest - low;
    return {high, low};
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

  Slices slices = cuts.take(own.sum) + cuts.take(own.correction);
  const bool is_inexact =
      group.any(!Binary64::is_zero(own.sum.bits() | own.correction.bits() | own.lost.bits()));
  slices = group.reduce(slices);
  // Each of 2^(h - 1) members leaves two halves of that unit, and less than one as `lost`.
  return {slices.high, slices.low,
          is_inexact ? Cuts{cuts.top - depth - 1, headroom}.bound() : Strict{}};
}

/// What is left of a double after cuts, the last of whose constants had this exponent field. The
/// earlier ones take even multiples of its unit, so together they round as it would alone. A number
/// may be nearly as large as the constant here, which is therefore a power of two of the same sign.
/// One that is larger is a multiple of the unit, and leaves nothing.
REDUCEX_IMPL_FORCEINLINE Strict rest_after(unsigned field, Strict number) {
  const std::uint64_t sign = number.bits() & Binary64::sign_bit,
                      power = Binary64::hidden_bit * field;
  const Strict cut =
      Strict::from_bits(Binary64::exponent(number.bits()) < field ? sign | power : 0);
  return number - ((cut + number) - cut);
}

/// What a round of `peel` has taken, which is slices or at first a count. `top` is the largest
/// exponent field that it has left, which is at least 1 unless it has left nothing.
template <class Taken>
struct __attribute__((packed, aligned(4))) Round {
  Taken taken;
  unsigned top;

  REDUCEX_IMPL_FORCEINLINE void leave(Strict number) {
    if (!number.is_zero()) top = larger(top, Binary64::position(number.bits()));
  }
  REDUCEX_IMPL_FORCEINLINE void add(const Round& more) {
    taken = taken + more.taken, top = larger(top, more.top);
  }
};

/// Takes slices off the doubles that each member's `for_each(visit)` gives, from the top down. Each
/// round starts at the largest number that is left, and so skips gaps. It then calls
/// `is_enough(cuts, part)` with the sum of its slices, whose `lost` bounds any sum of what is left.
/// Returns false if that never agreed, or if doubles cannot serve.
template <class Group, class ForEach, class IsEnough>
REDUCEX_IMPL_DEVICE bool peel(const Group& group, const ForEach& for_each,
                              const IsEnough& is_enough) {
  Round<unsigned> first{};
  for_each([&](Strict number) REDUCEX_IMPL_INLINED { first.leave(number), ++first.taken; });
  first = group.reduce(first);
  Cuts cuts{first.top, static_cast<unsigned>(bit_width(first.taken | 2))};
  // A cut so high would have taken nothing. There is none above special numbers, or near overflow.
  unsigned last_cut = cuts.top + Binary64::precision + 1;
  if (last_cut >= Binary64::special_exponent) return false;

  REDUCEX_IMPL_NO_UNROLL
  do {
    Round<Slices> round{};
    for_each([&](Strict number) REDUCEX_IMPL_INLINED {
      number = Gpu::rest_after(last_cut, number);
      round.taken = round.taken + cuts.take(number), round.leave(number);
    });
    round = group.reduce(round);
    const Cuts next{round.top, cuts.headroom};
    const Strict bound = next.top == 0 ? Strict{} : next.bound();
    if (is_enough(cuts, StrictEstimate{round.taken.high, round.taken.low, bound})) return true;
    last_cut = cuts.second(), cuts = next;
  } while (cuts.top != 0);
  return false;
}

}  // namespace ReduceX::Impl::Gpu
