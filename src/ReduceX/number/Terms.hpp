#pragma once

// Terms as a GPU's doubles.

#include <ReduceX/number/Estimate.hpp>
#include <ReduceX/number/Exactly.hpp>
#include <ReduceX/number/FixedFormat.hpp>
#include <cmath>

namespace ReduceX::Impl {

/// A float or a double, the bits of one, or a product of floats.
template <class T>
REDUCEX_IMPL_FORCEINLINE Strict as_double(T term) {
  using Number = std::conditional_t<sizeof(T) == 4, float, double>;
  if constexpr (std::is_same_v<T, Factors<std::uint32_t>>)
    return Impl::as_double(term.a) * Impl::as_double(term.b);
  else
    return Strict::of(Impl::exactly<double>(bit_cast<Number>(term)));
}

/// A product of doubles is two: the rounded product, and its error.
template <class Term>
inline constexpr bool has_error = std::is_same_v<Term, Factors<std::uint64_t>>;

/// A term's `value` and `error`, which mean nothing unless they are exact.
struct Widened {
  Strict value, error;
  bool is_exact;
};

REDUCEX_IMPL_FORCEINLINE Widened widen(std::uint64_t term) {
  return {Strict::from_bits(term), {}, true};
}
/// The conversion might flush a subnormal. That of `as_double` does not, but costs a branch.
REDUCEX_IMPL_FORCEINLINE Widened widen(std::uint32_t term) {
  using Format = FloatFormat<float>;
  return {Strict::of(bit_cast<float>(term)),
          {},
          Format::exponent(term) - 1 < Format::special_exponent - 1 || Format::is_zero(term)};
}
REDUCEX_IMPL_FORCEINLINE Widened widen(Factors<std::uint32_t> term) {
  const Widened a = widen(term.a), b = widen(term.b);
  return {a.value * b.value, {}, a.is_exact && b.is_exact};
}
/// The error of a product near the bottom of the range may itself be rounded, or flushed. Where
/// subnormals are flushed, a subnormal factor makes the product zero.
REDUCEX_IMPL_FORCEINLINE Widened widen(Factors<std::uint64_t> term) {
  using Term = Decoded<FixedFormat<double, 2>>;
  constexpr unsigned least = 2 * Strict::never_flushed;
  const Strict a = Strict::from_bits(term.a), b = Strict::from_bits(term.b), value = a * b;
  return {value, Strict::of(std::fma(a.value, b.value, -value.value)),
          Binary64::exponent(value.bits()) - least < Binary64::special_exponent - least ||
              (Term::is_zero(term) && !Term::is_special(term))};
}

/// An estimate that takes terms as a ThreadSum does.
struct TermEstimate {
  StrictEstimate estimate;

  template <class Term>
  REDUCEX_IMPL_FORCEINLINE void add_term(Term term) {
    estimate.add(Impl::as_double(term));
  }
  /// Unless subnormals are flushed, a tiny product's error is off by less than one of them. This
  /// test, unlike `is_exact`, has no branch, which would keep the loads of a loop from overlapping.
  REDUCEX_IMPL_FORCEINLINE void add_term(Factors<std::uint64_t> term) {
    const Widened product = widen(term);
    const bool is_low = Binary64::exponent(product.value.bits()) < 2 * Strict::never_flushed,
               has_a = !Binary64::is_zero(term.a), has_b = !Binary64::is_zero(term.b);
    const Strict lost = gpu_flushes_doubles() ? Strict::nan() : Strict::of(0x1p-1022);
    estimate.lost = estimate.lost + Strict::from_bits(is_low && has_a && has_b ? lost.bits() : 0);
    estimate.add(product.value), estimate.correct(product.error);
  }
  REDUCEX_IMPL_FORCEINLINE void operator+=(const TermEstimate& more) {
    estimate.add(more.estimate);
  }
};

}  // namespace ReduceX::Impl
