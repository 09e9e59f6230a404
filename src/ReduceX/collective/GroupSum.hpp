#pragma once

// How a group of a GPU's threads adds up its members' ThreadSums. All get the same result.

#include <ReduceX/collective/Slices.hpp>
#include <ReduceX/reducer/Output.hpp>

namespace ReduceX::Impl::Gpu {

/// Adds what a functor has left beside its term. It is a call, since each of the terms in flight
/// would otherwise have its own copy of all this code.
template <class Sum, class Rest>
REDUCEX_IMPL_DEVICE_CALL Sum plus(Sum sum, const Rest& rest) {
  sum.add(rest);
  return sum;
}

/// Stores sum number `c` if the estimate proves its rounding or, for an accumulator, is all of it.
/// A root always needs the words.
template <class Fixed, class Output>
REDUCEX_IMPL_DEVICE bool try_store(const StrictEstimate& sum, const Output& output, int c) {
  if (output.form == Form::rounded) {
    typename Fixed::Scalar result;
    if (!Impl::try_round(sum, result)) return false;
    output.template number<Fixed>(c) = result;
  } else {
    if (!sum.lost.is_zero() || output.form == Form::root) return false;
    output.template sum<Fixed>(c).assign(FewDoubles<3>{{sum.sum, sum.correction, {}}});
  }
  return true;
}

/// Adds up the words of the members' Addends, which serves any data, and needs only the group's
/// `reduce`.
template <class Group, class Sum, class Output>
REDUCEX_IMPL_DEVICE void store_exactly(const Group& group, const Sum& own, const Output& output,
                                       int c) {
  using Fixed = typename Sum::Fixed;
  FixedPoint<Fixed> total;
  const auto rounded = Impl::round_columns(own, [&](int i, Column column) REDUCEX_IMPL_INLINED {
    const Column all = group.reduce(column);
    if (output.form != Form::rounded) all.add_to(total, i);
    return all;
  });
  if (output.form != Form::rounded) return output.store(c, total);
  output.template number<Fixed>(c) = rounded;
}

/// Peeling goes only as deep as the sum cancels. Each member has its `own` Addends.
template <class Group, class Sum, class Output>
REDUCEX_IMPL_DEVICE void store_in_doubt(const Group& group, const Sum& own, const Output& output,
                                        int c) {
  Refinement<StrictArithmetic> sum{};
  typename Sum::Fixed::Scalar result;
  const auto is_enough = [&](const Cuts& /*cuts*/, const StrictEstimate& part)
                             REDUCEX_IMPL_INLINED { return sum.add_and_round(part, result); };
  const auto for_each = [&](const auto& visit) REDUCEX_IMPL_INLINED { own.for_each_double(visit); };
  if (output.form != Form::rounded || !Gpu::peel(group, for_each, is_enough))
    return Gpu::store_exactly(group, own, output, c);
  output.template number<typename Sum::Fixed>(c) = result;
}

/// Every member stores the sum of all members' `own`, as number `c` of `output`. Each way is slower
/// and surer than the one before.
template <class Group, class Sum, class Output>
REDUCEX_IMPL_DEVICE void store_sum(const Group& group, const Sum& own, const Output& output,
                                   int c) {
  const auto store = [&](const StrictEstimate& sum) REDUCEX_IMPL_INLINED {
    return Gpu::try_store<typename Sum::Fixed>(sum, output, c);
  };
  // Two slices decide nearly every sum. Among a few members they save nothing.
  bool has_cancelled = false;
  if (group.size() > 4) {
    const StrictEstimate sum = Gpu::sum_slices(group, DeviceForm::estimate(own));
    if (!REDUCEX_IMPL_UNLIKELY(!store(sum))) return;
    has_cancelled = sum.sum.is_zero();
  }
  // Joined estimates see further, and so decide most ties that tiny terms break.
  if (!has_cancelled) {
    StrictEstimate sum = DeviceForm::estimate(own);
    // Near overflow, two members' joins of the same two estimates could differ.
    if (larger(Binary64::exponent(sum.sum.bits()), Binary64::exponent(sum.correction.bits())) >
        Binary64::special_exponent - 16)
      sum.lost = Strict::nan();
    if (!REDUCEX_IMPL_UNLIKELY(!store(group.reduce(sum)))) return;
  }
  Gpu::store_in_doubt(group, own.addends(), output, c);
}

}  // namespace ReduceX::Impl::Gpu
