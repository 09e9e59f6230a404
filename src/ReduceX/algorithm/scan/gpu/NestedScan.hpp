#pragma once

// A scan over a nested range on a GPU. In each round every member has one index, the one that
// Kokkos would give it. The sum is two doubles until they fail, then three, and then exact words.

#include <ReduceX/algorithm/scan/gpu/Members.hpp>

#ifdef REDUCEX_IMPL_HAS_GPU

namespace ReduceX::Impl::Scan {

template <class Members, class T>
class NestedScan {
 public:
  template <class Domain, class F, class Total>
  REDUCEX_IMPL_DEVICE static void run(const Domain& domain, const F& functor, const Total& total) {
    using Offset = typename Domain::Offset;
    const auto indices = [&](Offset left) REDUCEX_IMPL_INLINED {
      return domain.arguments({{domain.extent[0] - left + Members::rank()}});
    };
    const auto term_of = [&](Offset left) REDUCEX_IMPL_INLINED {
      return Members::rank() < left ? Scan::call(functor, indices(left), T{}, false) : T{};
    };
    Pair carried{};
    T rounded{};
    bool is_wide = false;
    Wide wide;
    T next = term_of(domain.extent[0]);
    REDUCEX_IMPL_NO_UNROLL
    for (Offset left = domain.extent[0], later; left != 0; left = later) {
      // The next round's loads are under way during this one.
      later = left > Members::size() ? left - Members::size() : 0;
      const T term = next;
      next = term_of(later);
      T prefix = rounded;
      if (REDUCEX_IMPL_UNLIKELY(is_wide || !try_round(carried, term, prefix, rounded))) {
        if (!is_wide) wide.start(carried);
        is_wide = true;
        prefix = round_wide(wide, term);
      }
      if (Members::rank() < left) Scan::call(functor, indices(left), prefix, true);
    }
    Members::barrier();

    if (REDUCEX_IMPL_UNLIKELY(is_wide || !total.is_rounded())) {
      if (!is_wide) wide.start(carried);
      if (!total.is_rounded()) return total.template sum<FixedFormat<T>>(0).assign(words_of(wide));
      if (wide.has_words || !wide.doubles.try_round(rounded))
        rounded = Scan::round_apart(words_of(wide));
    }
    total.template number<FixedFormat<T>>(0) = rounded;
  }

 private:
  /// The sum so far, in local memory. It is not touched unless a pair fails.
  struct Wide {
    FewDoubles<3> doubles;
    bool has_words;
    union {
      Exact<T> words;
    };
    REDUCEX_IMPL_DEVICE Wide() {}  // NOLINT(*-member-init,*-use-equals-default)
    REDUCEX_IMPL_DEVICE void start(const Pair& sum) {
      doubles = {{sum.level[0], sum.level[1], {}}}, has_words = false;
    }
  };

  /// One round, unless any member fails. With a pair, the first member's `prefix` is left as it is.
  template <int Levels>
  REDUCEX_IMPL_DEVICE static bool try_round(FewDoubles<Levels>& carried, T term, T& prefix,
                                            T& total) {
    FewDoubles<Levels> own{};
    if (Members::rank() == 0) own = carried;
    Scan::add_term(own, term);
    auto sums = Members::scan(own, JoinDoubles{});
    bool proven = !sums.before.is_spoilt() && !sums.all.is_spoilt();
    if constexpr (Levels == 2) {
      proven &= Scan::round_unspoilt(sums.all, total);
      if (Members::rank() != 0) proven &= Scan::round_unspoilt(sums.before, prefix);
    } else {
      if (Members::rank() == 0) sums.before = carried;
      proven &= sums.before.try_round(prefix);
    }
    if (Members::any(!proven)) return false;
    carried = sums.all;
    return true;
  }

  REDUCEX_IMPL_DEVICE_CALL static T round_wide(Wide& wide, T term) {
    if (T prefix; !wide.has_words && try_round(wide.doubles, term, prefix, prefix)) return prefix;
    Exact<T> before;
    before.assign(words_of(wide));
    add_terms(term, before, wide.words);
    return Scan::round_apart(before);
  }

  REDUCEX_IMPL_DEVICE_CALL static Exact<T>& words_of(Wide& wide) {
    if (wide.has_words) return wide.words;
    wide.has_words = true;
    wide.words.clear();
    for (const Strict level : wide.doubles.level)
      wide.words.add_piece(ShortSum<FixedFormat<T>>::piece_of(level.bits()));
    return wide.words;
  }

  REDUCEX_IMPL_DEVICE_CALL static void add_terms(T term, Exact<T>& before, Exact<T>& all) {
    Exact<T> own;
    own.add_to_words(Scan::bits_of(term));
    Scan::scan_words(WordsOf<Members>{}, own, before, &all);
  }
};

}  // namespace ReduceX::Impl::Scan

#endif
