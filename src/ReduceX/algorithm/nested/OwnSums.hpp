#pragma once

#include <ReduceX/algorithm/nested/Windows.hpp>
#include <ReduceX/kokkos/NestedRange.hpp>

namespace ReduceX::Impl {

/// One thread's sums of an exact part over a nested range. They are ShortSums, in registers. What
/// those refuse goes to `Wide`, a variable of its own, which is not touched until then.
template <class Part>
class OwnSums {
  using Fixed = typename Part::Fixed;
  using Short = ShortSum<Fixed>;

 public:
  union Wide {
    typename Part::Total total;
    KOKKOS_FORCEINLINE_FUNCTION Wide() {}  // NOLINT(*-member-init,*-use-equals-default)
  };

  KOKKOS_FORCEINLINE_FUNCTION void add(Wide& wide, int c, typename Fixed::Term term) {
    const auto lose = [&](std::uint64_t lost)
                          REDUCEX_IMPL_INLINED { widen(wide, c).add_lost(lost); };
    // On a host, terms that often miss the window would cost a misprediction each.
    const bool added = REDUCEX_IMPL_DEVICE_PASS ? m_sums[c].add_to_doubles(term, lose)
                                                : !m_is_wide && (m_sums[c].add_to_window(term) ||
                                                                 m_sums[c].start_window(term));
    if (REDUCEX_IMPL_UNLIKELY(!added)) widen(wide, c).add_to_words(term);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(Wide& wide, int c, const FixedPoint<Fixed>& rest) {
    if (REDUCEX_IMPL_DEVICE_PASS && !rest.has_words() && !rest.short_sum().has_window()) {
      auto sum = m_sums[c].doubles();
      sum.join(rest.short_sum().doubles());
      if (!sum.is_spoilt()) return m_sums[c].assign(sum);
    }
    widen(wide, c).add(rest);
  }

  /// Stores the sums over all threads. `is_only` says that this one has added nothing but `last`.
  template <class Range>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Range& range, const Part& part, Wide& wide,
                                          bool is_only, const typename Part::Term& last) {
    part.output.template claim<Part::capacity>();
    // Each component's outcome is the same on every thread.
    bool is_left[Part::capacity], any = false;
    for (int c = 0; c < Part::capacity; ++c) any |= is_left[c] = !try_finish(range, part, c);
    if (!REDUCEX_IMPL_UNLIKELY(any)) return;

    const bool is_lone = is_only && !m_is_wide;
    for (int c = 0; c < Part::capacity; ++c) {
      FixedPoint<Fixed>& sum = widen(wide, c);
      is_lone ? sum.set_front(part.bits(last, c)) : sum.add_to_words(m_sums[c]);
    }
    const auto add_across = [&](WordWindow& window) {
      Impl::join_across(range, window, [](WordWindow& each) { each = {}; }, AddWindows{});
    };
    REDUCEX_IMPL_NO_UNROLL
    for (int c = 0; c < Part::capacity; ++c) {
      if (is_left[c]) Impl::merge_across(add_across, wide.total.sum[c], part.output, c);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION FixedPoint<Fixed>& widen(Wide& wide, int c) {
    if (!m_is_wide) {
      for (FixedPoint<Fixed>& sum : wide.total.sum) {
        if (!REDUCEX_IMPL_DEVICE_PASS) sum.set_front({});  // Or GCC warns that it may be unset.
        sum.clear();
      }
    }
    m_is_wide = true;
    return wide.total.sum[c];
  }

  template <class Range>
  KOKKOS_FORCEINLINE_FUNCTION bool try_finish(const Range& range, const Part& part, int c) const {
#if REDUCEX_IMPL_DEVICE_PASS
    // Two doubles hold most sums of terms, and are a third less to shuffle.
    using Joined = FewDoubles<Fixed::of_products ? 3 : 2>;
    const auto own = m_sums[c].doubles();
    Joined all;
    for (int k = 0; k < all.levels; ++k) all.level[k] = own.level[k];
    if (m_is_wide || (all.levels < own.levels && !own.level[own.levels - 1].is_zero())) all.spoil();
    Impl::join_across(
        range, all, [](Joined& each) { each = {}; },
        [](Joined& each, const Joined& other) { each.join(other); });
    if (all.is_spoilt()) return false;
    if (part.output.is_rounded()) return all.try_round(part.output.template number<Fixed>(c));
    FewDoubles<Short::levels> whole{};
    for (int k = 0; k < all.levels; ++k) {
      // Sums of sums of floats can outgrow their range, which only the words can tell.
      if (Short::piece_of(all.level[k].bits()).position > Fixed::term_bits) return false;
      whole.level[k] = all.level[k];
    }
    Short sum;
    sum.assign(whole);
#else
    if (m_is_wide || !Impl::is_alone(range)) return false;
    const Short& sum = m_sums[c];
    if (part.output.is_rounded()) return sum.try_round(part.output.template number<Fixed>(c));
#endif
    part.output.template sum<Fixed>(c).assign(sum);
    return true;
  }

  Short m_sums[Part::capacity];
  bool m_is_wide = false;
};

}  // namespace ReduceX::Impl
