#pragma once

#include <ReduceX/number/WordCursor.hpp>
#include <cmath>

namespace ReduceX::Impl {

using StrictEstimate = Estimate<StrictArithmetic>;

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
    const Strict lost = two_sum(bottom, two_sum(middle, rest));
    if (lost.is_zero()) return sum.set_doubles({{top, middle, bottom}});
    std::uint64_t first = term.bits(), second = 0;
    if (!Binary64::is_special(lost.bits())) {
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

  template <class Term>
  REDUCEX_IMPL_FORCEINLINE static void add_to_estimate(StrictEstimate& sum, Term term) {
    Strict value, error;
    sum.add(widen(term, value, error) ? value : Strict::nan());
    if constexpr (has_error<Term>) sum.correct(error);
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

  /// See HostForm. A GPU has condensed the terms already, in its doubles.
  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE static int condense(const typename Fixed::Term* /*terms*/,
                                               unsigned /*count*/, double* /*slices*/) {
    return -1;
  }

 private:
  template <class Term>
  static constexpr bool has_error = std::is_same_v<Term, Factors<std::uint64_t>>;

  /// A product fills two levels, so a small one is listed whole. A large one displaces two levels.
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static void add_product(Sum& sum, Factors<std::uint64_t> term,
                                                   Strict value, Strict error) {
    const FewDoubles<3> before = sum.doubles();
    FewDoubles<3> after = before;
    if (!REDUCEX_IMPL_UNLIKELY(!after.try_join(FewDoubles<2>{{value, error}})))
      return sum.set_doubles(after);
    Factors<std::uint64_t> listed[] = {term, {}};
    after = {{before.level[0], {}, {}}};
    if (Binary64::exponent(value.bits()) + 32 > Binary64::exponent(before.level[0].bits()) &&
        after.try_join(FewDoubles<2>{{value, error}})) {
      listed[0] = {before.level[1].bits(), Binary64::one},
      listed[1] = {before.level[2].bits(), Binary64::one};
      sum.set_doubles(after);
    }
    REDUCEX_IMPL_NO_UNROLL
    for (int k = 0; k < 2; ++k) {
      if (const auto next = Impl::shift_out(listed); k == 0 || next.a != 0) sum.keep(next);
    }
  }

  // These give a term as a double, and for a product of doubles that one's error, if they can.
  REDUCEX_IMPL_FORCEINLINE static bool widen(std::uint64_t term, Strict& value, Strict& /*error*/) {
    value = Strict::from_bits(term);
    return true;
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
    value = a * b;
    return has_a && has_b;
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
    DeviceForm::add_to_estimate(estimate, term);
  }
};

}  // namespace ReduceX::Impl
