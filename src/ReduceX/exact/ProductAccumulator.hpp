#pragma once

#include <ReduceX/exact/Superaccumulator.hpp>

namespace ReduceX {

/// A Superaccumulator over the range of products of two Ts, so no product overflows or underflows.
template <class T>
class ProductAccumulator : public Impl::Accumulator<ProductAccumulator<T>, T, 2> {
  using Layout = Impl::Layout<T>;
  using Format = Impl::FloatFormat<typename Layout::Scalar>;

 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): as for Superaccumulator.
  REDUCEX_IMPL_FORCEINLINE ProductAccumulator() {}
  using ProductAccumulator::Accumulator::Accumulator;

  /// Adds a * b exactly: the complex product, unconjugated, if T is complex, and otherwise
  /// component by component. Each factor is a T, or converts to one without loss.
  template <class A = T, class B = T>
  REDUCEX_IMPL_FORCEINLINE void add_product(const A& a, const B& b) {
    const T& left = Impl::exactly<T>(a);
    const T& right = Impl::exactly<T>(b);
    constexpr int parts = Impl::parts_of_number<T>;
    for (int c = 0; c < Layout::count; c += parts) {
      add_to(c, bits(left, c), bits(right, c));
      // A real factor has no imaginary zero, which would make a NaN of an infinity.
      if constexpr (is_complex<A> && is_complex<B>)
        add_to(c, bits(left, c + 1) ^ Format::sign_bit, bits(right, c + 1));
      if constexpr (is_complex<B>) add_to(c + 1, bits(left, c), bits(right, c + 1));
      if constexpr (is_complex<A>) add_to(c + 1, bits(left, c + 1), bits(right, c));
    }
  }

  /// The correctly rounded square root of the exact sum; NaN if that is negative.
  REDUCEX_IMPL_FUNCTION T round_sqrt() const {
    static_assert(Impl::is_ieee_scalar<T>,
                  "ReduceX::ProductAccumulator<T>::round_sqrt: T must be float or double");
    return Impl::round_sqrt(Impl::Lanes::of(*this, 0));
  }

 private:
  using Bits = typename Format::Bits;
  template <class U>
  static constexpr bool is_complex = Impl::parts_of_number<std::remove_cv_t<U>> == 2;

  REDUCEX_IMPL_FORCEINLINE static Bits bits(const T& value, int component) {
    return Impl::bit_cast<Bits>(Layout::get(value, component));
  }
  REDUCEX_IMPL_FORCEINLINE void add_to(int component, Bits a, Bits b) {
    Impl::Lanes::of(*this, component).add_term({a, b});
  }
};

namespace Impl {

template <class Sum>
inline constexpr bool is_accumulator = false;
template <class T>
inline constexpr bool is_accumulator<Superaccumulator<T>> = true;
template <class T>
inline constexpr bool is_accumulator<ProductAccumulator<T>> = true;

template <class Sum>
struct SpanOfSum {
  using type = Span<typename Layout<Sum>::Scalar>;
};
template <class T>
struct SpanOfSum<Superaccumulator<T>> : SpanOfSum<T> {};
template <class T>
struct SpanOfSum<ProductAccumulator<T>> {
  using type = Span<typename Layout<T>::Scalar, 2>;
};

/// The span of an accumulator's lanes, or of those that sum a plain value.
template <class Sum>
using SpanOf = typename SpanOfSum<Sum>::type;

template <class Sum>
inline constexpr int lane_count = sizeof(Sum) / sizeof(FixedPoint<SpanOf<Sum>>);

/// The accumulator of T whose lanes have this span.
template <class T, class Span>
using AccumulatorOf =
    std::conditional_t<Span::of_products, ProductAccumulator<T>, Superaccumulator<T>>;

}  // namespace Impl
}  // namespace ReduceX
