#pragma once

#include <ReduceX/number/Addends.hpp>

namespace ReduceX::Impl {

/// How a GPU uses a ThreadSum. It adds in the three doubles, which stay in registers, and lists
/// only what they cannot hold. So it needs additions that round to nearest.
struct DeviceForm {
  /// A longer list would only take more of each lane's memory.
  static constexpr unsigned long_list = 0;

  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static void add(Sum& sum, typename Sum::Term term) {
    const Widened wide = widen(term);
    if constexpr (has_error<typename Sum::Term>) {
      add_product(sum, term, wide.is_exact ? wide.value : Strict::nan(), wide.error);
    } else if (REDUCEX_IMPL_UNLIKELY(!wide.is_exact)) {
      sum.keep(term);
    } else {
      add_double(sum, wide.value);
    }
  }

  /// All that is seldom needed waits behind one branch.
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static void add_double(Sum& sum, Strict term) {
    const FewDoubles<3> before = sum.doubles();
    Strict top = before.level[0], middle = before.level[1], bottom = before.level[2];
    const Strict rest = two_sum(top, term);
    if (Strict both = middle; !REDUCEX_IMPL_UNLIKELY(!add_exactly(both, rest)))
      return sum.set_doubles({{top, both, bottom}});
    if (add_exactly(bottom, two_sum(middle, rest))) return sum.set_doubles({{top, middle, bottom}});
    std::uint64_t first = term.bits(), second = 0;
    if (!Binary64::is_special(rest.bits())) {
      // Listing only what was lost would leave the levels full, so each later term would lose some.
      first = before.level[1].bits(), second = before.level[2].bits();
      sum.set_doubles({{top, rest, {}}});
    }
    REDUCEX_IMPL_NO_UNROLL
    for (; (first | second) != 0; first = second, second = 0) sum.keep_double(first);
  }

  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static StrictEstimate estimate(const Sum& sum) {
    const FewDoubles<3> own = sum.doubles();
    StrictEstimate all{own.level[0], own.level[1], {}};
    if (REDUCEX_IMPL_UNLIKELY(sum.has_kept() || !own.level[2].is_zero())) {
      all.add(own.level[2]);
      sum.addends().without_doubles().for_each_double([&](Strict more)
                                                          REDUCEX_IMPL_INLINED { all.add(more); });
    }
    return all;
  }

  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static auto round(const Sum& sum) {
    typename Sum::Fixed::Scalar result;
    if (!REDUCEX_IMPL_UNLIKELY(!Impl::try_round(estimate(sum), result))) return result;
    return Impl::round_columns(sum.addends(),
                               [](int /*i*/, Column own) REDUCEX_IMPL_INLINED { return own; });
  }

 private:
  /// One scale of products fills the levels. So a small product goes to a second set of them, and a
  /// large one pushes the others there. What that set cannot hold is listed.
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static void add_product(Sum& sum, Factors<std::uint64_t> term,
                                                   Strict value, Strict error) {
    const FewDoubles<2> product{{value, error}};
    FewDoubles<3> after = sum.doubles(), moved = after;
    if (!REDUCEX_IMPL_UNLIKELY(!after.try_join(product))) return sum.set_doubles(after);
    const int rise = static_cast<int>(Binary64::exponent(value.bits()) -
                                      Binary64::exponent(moved.level[0].bits()));
    after = {{rise > Binary64::precision ? Strict{} : Impl::shift_out(moved.level), {}, {}}};
    const bool pushes = rise > -32 && after.try_join(product);
    if (pushes) sum.set_doubles(after);
    if (try_second_levels(sum, pushes ? moved : FewDoubles<3>{{value, error, {}}})) return;
    if (!pushes) moved = {};
    REDUCEX_IMPL_NO_UNROLL
    for (bool is_own = !pushes; is_own || !moved.is_zero(); is_own = false) {
      if (!is_own) term = {Impl::shift_out(moved.level).bits(), Binary64::one};
      if (is_own || term.a != 0) sum.keep(term);
    }
  }

  /// The second levels are three terms of the list, if each is times one. A short list is cheaper.
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static bool try_second_levels(Sum& sum, const FewDoubles<3>& more) {
    constexpr unsigned first = 4;
    if (sum.listed() < first) return false;
    REDUCEX_IMPL_NO_UNROLL
    while (sum.listed() < first + 3) sum.list({0, Binary64::one});
    auto* const terms = sum.store().term + first;
    FewDoubles<3> second{{Strict::from_bits(terms[0].a), Strict::from_bits(terms[1].a),
                          Strict::from_bits(terms[2].a)}};
    if (terms[0].b != Binary64::one || terms[1].b != Binary64::one || terms[2].b != Binary64::one ||
        !second.try_join(more))
      return false;
    for (int k = 0; k < 3; ++k) terms[k].a = second.level[k].bits();
    return true;
  }
};

}  // namespace ReduceX::Impl
