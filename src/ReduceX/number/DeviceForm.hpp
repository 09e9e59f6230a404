#pragma once

#include <ReduceX/number/Exactly.hpp>
#include <ReduceX/number/WordCursor.hpp>
#include <cmath>

namespace ReduceX::Impl {

using StrictEstimate = Estimate<StrictArithmetic>;

/// A float or a double, the bits of one, or a product of floats.
template <class T>
REDUCEX_IMPL_FORCEINLINE Strict as_double(T term) {
  using Number = std::conditional_t<sizeof(T) == 4, float, double>;
  if constexpr (std::is_same_v<T, Factors<std::uint32_t>>)
    return Impl::as_double(term.a) * Impl::as_double(term.b);
  else
    return Strict::of(Impl::exactly<double>(bit_cast<Number>(term)));
}

/// How a GPU uses a ThreadSum. It adds in the three doubles, which stay in registers, and lists
/// only what they cannot hold. So it needs additions that round to nearest.
struct DeviceForm {
  /// A longer list would only take more of each lane's memory.
  static constexpr unsigned long_list = 0;

  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static void add(Sum& sum, typename Sum::Term term) {
    Strict value, error;
    const bool is_double = widen(term, value, error);
    if constexpr (has_error<typename Sum::Term>) {
      if (!is_double) value = Strict::nan();
      add_product(sum, term, value, error);
    } else {
      REDUCEX_IMPL_UNLIKELY(!is_double) ? sum.keep(term) : add_double(sum, value);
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

  /// Calls `visit(double)` for all that lies behind the first two doubles. That is a NaN if the sum
  /// has words, or a term that no double holds.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Sum, class Visit>
  REDUCEX_IMPL_FORCEINLINE static void for_each_kept(const Sum& sum, const Visit& visit) {
    visit(sum.is_wide() ? Strict::nan() : sum.doubles().level[2]);
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < sum.listed(); ++k) {
      Strict value, error;
      visit(widen(sum.store().term[k], value, error) ? value : Strict::nan());
      if constexpr (has_error<typename Sum::Term>) visit(error);
    }
  }

  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static StrictEstimate estimate(const Sum& sum) {
    const FewDoubles<3> own = sum.doubles();
    StrictEstimate all{own.level[0], own.level[1], {}};
    if (REDUCEX_IMPL_UNLIKELY(sum.has_kept() || !own.level[2].is_zero()))
      for_each_kept(sum, [&](Strict more) REDUCEX_IMPL_INLINED { all.add(more); });
    return all;
  }

  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static auto round(const Sum& sum) {
    typename Sum::Fixed::Scalar result;
    if (!REDUCEX_IMPL_UNLIKELY(sum.has_kept() || !sum.doubles().try_round(result))) return result;
    if (Impl::try_round(estimate(sum), result)) return result;
    WordCursor<typename Sum::Fixed> cursor;
    return Impl::round_columns<typename Sum::Fixed>(
        [&](int i) REDUCEX_IMPL_INLINED { return cursor.take(i, sum); });
  }

 private:
  friend struct TermEstimate;
  template <class Term>
  static constexpr bool has_error = std::is_same_v<Term, Factors<std::uint64_t>>;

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

  // These give a term as a double, and for a product of doubles that one's error, if they can.
  REDUCEX_IMPL_FORCEINLINE static bool widen(std::uint64_t term, Strict& value, Strict& /*error*/) {
    return value = Strict::from_bits(term), true;
  }
  /// The conversion might flush a subnormal.
  REDUCEX_IMPL_FORCEINLINE static bool widen(std::uint32_t term, Strict& value, Strict& /*error*/) {
    using Format = FloatFormat<float>;
    value = Strict::of(bit_cast<float>(term));
    return Format::exponent(term) - 1 < Format::special_exponent - 1 || Format::is_zero(term);
  }
  REDUCEX_IMPL_FORCEINLINE static bool widen(Factors<std::uint32_t> term, Strict& value,
                                             Strict& error) {
    Strict a, b;
    const bool has_a = widen(term.a, a, error), has_b = widen(term.b, b, error);
    return value = a * b, has_a && has_b;
  }
  /// The error of a product near the bottom of the range may itself be rounded, or flushed.
  REDUCEX_IMPL_FORCEINLINE static bool widen(Factors<std::uint64_t> term, Strict& value,
                                             Strict& error) {
    using Term = Decoded<FixedFormat<double, 2>>;
    constexpr unsigned least = 2 * Strict::never_flushed;
    const Strict a = Strict::from_bits(term.a), b = Strict::from_bits(term.b);
    value = a * b, error = Strict::of(std::fma(a.value, b.value, -value.value));
    // Where subnormals are flushed, a subnormal factor makes the product zero.
    return Binary64::exponent(value.bits()) - least < Binary64::special_exponent - least ||
           (Term::is_zero(term) && !Term::is_special(term));
  }
};

/// An estimate that takes terms as a ThreadSum does.
struct TermEstimate {
  StrictEstimate estimate;

  template <class Term>
  REDUCEX_IMPL_FORCEINLINE void add_term(Term term) {
    estimate.add(Impl::as_double(term));
  }
  /// Unless subnormals are flushed, a tiny product's error is off by less than one of them. The
  /// test has no branch, which would keep the loads of a loop from overlapping.
  REDUCEX_IMPL_FORCEINLINE void add_term(Factors<std::uint64_t> term) {
    Strict value, error;
    DeviceForm::widen(term, value, error);
    const bool is_low = Binary64::exponent(value.bits()) < 2 * Strict::never_flushed,
               has_a = !Binary64::is_zero(term.a), has_b = !Binary64::is_zero(term.b);
    const Strict lost = gpu_flushes_doubles() ? Strict::nan() : Strict::of(0x1p-1022);
    estimate.lost = estimate.lost + Strict::from_bits(is_low && has_a && has_b ? lost.bits() : 0);
    estimate.add(value), estimate.correct(error);
  }
  REDUCEX_IMPL_FORCEINLINE void operator+=(const TermEstimate& more) {
    estimate.add(more.estimate);
  }
};

}  // namespace ReduceX::Impl
