#pragma once

// A scan over a nested range on a GPU. In each round every member has one index, the one that
// Kokkos would give it, and the group scans Estimates. Each member also keeps the exact sum of its
// own terms, from which the group starts anew if any prefix is in doubt.

#include <ReduceX/algorithm/scan/Terms.hpp>
#include <ReduceX/collective/GroupSum.hpp>

namespace ReduceX::Impl::Scan {

/// Returns a member's prefix, where `earlier` is the Addends of its own terms before `term`.
/// It may improve `all`, which estimates the sum through this round.
template <class Group, class Sum, class T>
REDUCEX_IMPL_DEVICE T resolve(const Group& group, const Sum& earlier, const T term,
                              StrictEstimate& all) {
  T prefix;
  Strict rest = as_double(term);
  Refinement<StrictArithmetic> before{}, through{};
  bool is_proven = false;
  const auto is_enough = [&](const Gpu::Cuts& cuts, StrictEstimate part) REDUCEX_IMPL_INLINED {
    all = through.add(part);
    // Of this round's terms, a prefix has only those of the lower ranks.
    const auto [lower, now] = group.scan(cuts.take(rest));
    part.sum = part.sum - now.high + lower.high;
    part.correction = part.correction - now.low + lower.low;
    if (!is_proven) is_proven = before.add_and_round(part, prefix);
    return !group.any(!is_proven);
  };
  const auto for_each = [&](const auto& visit) REDUCEX_IMPL_INLINED {
    visit(as_double(term)), earlier.for_each_double(visit);
  };
  if (Gpu::peel(group, for_each, is_enough)) return prefix;

  const auto own = Impl::addends_of<FixedFormat<T>>(1, [&](unsigned /*k*/) { return term; });
  std::int64_t carried = 0;
  return Impl::round_columns(earlier, [&](int i, Column column) REDUCEX_IMPL_INLINED {
    column = group.reduce(column);
    auto [lower, now] = group.scan(own.column(i, carried));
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

    StrictEstimate own = group.rank() == 0 ? all : StrictEstimate{};
    own.add(as_double(term));
    Gpu::Scanned<StrictEstimate> sums = group.scan(own);
    if (group.rank() == 0) sums.before = all;  // With `?:`, nvcc would put both in memory.
    T prefix;
    const bool proven = Impl::try_round(sums.before, prefix);
    all = sums.all;
    if (REDUCEX_IMPL_UNLIKELY(group.any(!proven && group.rank() < left)))
      prefix = Scan::resolve(group, earlier.addends(), term, all);
    earlier.add_term(Scan::bits_of(term));
    if (group.rank() < left) Scan::call(functor, indices(left), prefix, true);
  }
  group.barrier();
  if (REDUCEX_IMPL_UNLIKELY(!Gpu::try_store<Fixed>(all, total, 0)))
    Gpu::store_in_doubt(group, earlier.addends(), total, 0);
}

}  // namespace ReduceX::Impl::Scan
