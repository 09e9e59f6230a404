#pragma once

// A scan over a nested range on a GPU. In each round every member has one index, the one that
// Kokkos would give it, and the group scans Estimates. Each member also keeps the exact sum of its
// own terms, from which the group starts anew if any prefix is in doubt.

#include <ReduceX/algorithm/scan/Terms.hpp>
#include <ReduceX/collective/GroupSum.hpp>

namespace ReduceX::Impl::Scan {

/// Returns a member's prefix, where `earlier` is the sum of its own terms before `term`.
/// It may improve `all`, which estimates the sum through this round.
template <class Group, class Sum, class T>
REDUCEX_IMPL_DEVICE T resolve(const Group& group, const Sum& earlier, const T term,
                              StrictEstimate& all) {
  T prefix;
  Strict rest = as_double(term);
  StrictEstimate before{}, through{};
  const auto is_enough = [&](const Gpu::Cuts& cuts, Gpu::Slices slices,
                             Strict bound) REDUCEX_IMPL_INLINED {
    all = Gpu::add_slices(through, slices, bound);
    Gpu::Slices own{};
    cuts.take(rest, own);
    const auto [lower, now] = group.scan(own);
    slices = {slices.high - now.high + lower.high, slices.low - now.low + lower.low};
    return !group.any(!Impl::try_round(Gpu::add_slices(before, slices, bound), prefix));
  };
  if (Gpu::peel(group, earlier, rest, is_enough)) return prefix;

  using Fixed = FixedFormat<T>;
  WordCursor<Fixed> earlier_words, own_words;
  return Impl::round_columns<Fixed>([&](int i) REDUCEX_IMPL_INLINED {
    Column column = group.reduce(earlier_words.take(i, earlier));
    auto [lower, now] = group.scan(own_words.take(i, &term, 1));
    lower.next = now.next;
    column.add(lower);
    return column;
  });
}

template <class T, class Group, class Domain, class F, class Total>
REDUCEX_IMPL_DEVICE void in_group(const Group& group, const Domain& domain, const F& functor,
                                  const Total& total) {
  using Fixed = FixedFormat<T>;
  using Offset = typename Domain::Offset;
  const auto indices = [&](Offset left) REDUCEX_IMPL_INLINED {
    return domain.arguments({{domain.extent[0] - left + group.rank()}});
  };
  const auto term_of = [&](Offset left) REDUCEX_IMPL_INLINED {
    return group.rank() < left ? Scan::call(functor, indices(left), T{}, false) : T{};
  };

  TermStore<Fixed> store;
  ThreadSum<Fixed, TermStore<Fixed>*> earlier(&store);
  StrictEstimate all{};
  T next = term_of(domain.extent[0]);
  REDUCEX_IMPL_NO_UNROLL
  for (Offset left = domain.extent[0], later; left != 0; left = later) {
    // The next round's loads are under way during this one.
    later = left > group.size() ? left - group.size() : 0;
    const T term = next;
    next = term_of(later);

    const StrictEstimate carried = group.rank() == 0 ? all : StrictEstimate{};
    StrictEstimate own = carried;
    own.add(as_double(term));
    const Gpu::Scanned<StrictEstimate> sums = group.scan(own);
    T prefix;
    const bool proven = Impl::try_round(group.rank() == 0 ? carried : sums.before, prefix);
    all = sums.all;
    if (REDUCEX_IMPL_UNLIKELY(group.any(!proven && group.rank() < left)))
      prefix = Scan::resolve(group, earlier, term, all);
    earlier.add_term(Scan::bits_of(term));
    if (group.rank() < left) Scan::call(functor, indices(left), prefix, true);
  }
  group.barrier();
  if (REDUCEX_IMPL_UNLIKELY(!Gpu::try_store<Fixed>(all, total, 0)))
    Gpu::store_exactly(group, earlier, total, 0);
}

}  // namespace ReduceX::Impl::Scan
