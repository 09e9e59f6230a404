#pragma once

// A scan over a nested range on a GPU. In each round every member has one index, the one that
// Kokkos would give it. The sum is a pair of doubles until that fails, and exact words from then
// on.

#include <ReduceX/algorithm/scan/Terms.hpp>
#include <ReduceX/algorithm/scan/gpu/Members.hpp>

namespace ReduceX::Impl::Scan {

template <class Members, class T>
class NestedScan {
 public:
  template <class Domain, class F, class Total>
  REDUCEX_IMPL_DEVICE static void run(const Domain& domain, const F& functor, const Total& total) {
    Pair carried{};
    T rounded{};
    bool is_wide = false;
    Wide wide;
    const auto count = domain.extent[0];
    REDUCEX_IMPL_NO_UNROLL
    for (auto left = count; left != 0; left -= left < Members::size() ? left : Members::size()) {
      const bool has_index = Members::rank() < left;
      const auto indices = domain.arguments({{count - left + Members::rank()}});
      const T term = has_index ? Scan::call(functor, indices, T{}, false) : T{};
      T prefix = rounded;
      if (REDUCEX_IMPL_UNLIKELY(is_wide || !try_round(carried, term, prefix, rounded))) {
        if (!is_wide) widen(wide.sum, carried);
        is_wide = true;
        prefix = round_exactly(wide.sum, term);
      }
      if (has_index) Scan::call(functor, indices, prefix, true);
    }
    Members::barrier();

    if (REDUCEX_IMPL_UNLIKELY(is_wide || !total.is_rounded())) {
      if (!is_wide) widen(wide.sum, carried);
      if (!total.is_rounded()) return total.template sum<FixedFormat<T>>(0).assign(wide.sum);
      rounded = Scan::round_apart(wide.sum);
    }
    total.template number<FixedFormat<T>>(0) = rounded;
  }

 private:
  /// Not touched unless it is needed.
  union Wide {
    Exact<T> sum;
    REDUCEX_IMPL_DEVICE Wide() {}  // NOLINT(*-member-init,*-use-equals-default)
  };

  /// One round, unless any member fails. The first member's prefix is the last round's total.
  REDUCEX_IMPL_DEVICE static bool try_round(Pair& carried, T term, T& prefix, T& total) {
    Pair own = Members::rank() == 0 ? carried : Pair{};
    Scan::add_term(own, term);
    const Scanned<Pair> sums = Members::scan(own, JoinPairs{});
    bool proven =
        !sums.before.is_spoilt() && !sums.all.is_spoilt() && Scan::round_unspoilt(sums.all, total);
    if (Members::rank() != 0) proven &= Scan::round_unspoilt(sums.before, prefix);
    if (Members::any(!proven)) return false;
    carried = sums.all;
    return true;
  }

  REDUCEX_IMPL_DEVICE_CALL static void widen(Exact<T>& sum, Pair carried) {
    sum.clear();
    for (const Strict level : carried.level)
      sum.add_piece(ShortSum<FixedFormat<T>>::piece_of(level.bits()));
  }

  REDUCEX_IMPL_DEVICE_CALL static void add_terms(T term, Exact<T>& before, Exact<T>& all) {
    Exact<T> own;
    own.add_to_words(Scan::bits_of(term));
    Scan::scan_words(WordsOf<Members>{}, own, before, &all);
  }

  REDUCEX_IMPL_DEVICE_CALL static T round_exactly(Exact<T>& carried, T term) {
    Exact<T> before;
    before.assign(carried);
    add_terms(term, before, carried);
    return Scan::round_apart(before);
  }
};

}  // namespace ReduceX::Impl::Scan
