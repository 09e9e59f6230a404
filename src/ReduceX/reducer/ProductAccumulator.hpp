#pragma once

#include <ReduceX/reducer/Superaccumulator.hpp>

namespace ReduceX {

/// A Superaccumulator over the range of products of two Ts, so no product overflows or underflows.
template <class T>
class ProductAccumulator : public Impl::Accumulator<ProductAccumulator<T>, T, 2> {
  using Scalars = Impl::ComponentsOf<T>;
  using Format = Impl::FloatFormat<typename Scalars::Scalar>;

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
    constexpr int parts = Impl::scalars_of_number<T>;
    for (int c = 0; c < Scalars::count; c += parts) {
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
    return Impl::round_sqrt(Impl::Sums::of(*this, 0).words());
  }

 private:
  using Bits = typename Format::Bits;
  template <class U>
  static constexpr bool is_complex = Impl::scalars_of_number<std::remove_cv_t<U>> == 2;

  REDUCEX_IMPL_FORCEINLINE static Bits bits(const T& value, int component) {
    return Impl::bit_cast<Bits>(Scalars::get(value, component));
  }
  REDUCEX_IMPL_FORCEINLINE void add_to(int component, Bits a, Bits b) {
    Impl::Sums::of(*this, component).add_term({a, b});
  }
};

namespace Impl {

/// What a functor's `Sum&` is: an accumulator, or a plain value that is one term.
template <class Sum, int Degree = 1>
struct SumTraits {
  using Fixed = FixedFormat<typename ComponentsOf<Sum>::Scalar, Degree>;
  static constexpr int components = ComponentsOf<Sum>::count;
};
template <class T>
struct SumTraits<Superaccumulator<T>> : SumTraits<T> {};
template <class T>
struct SumTraits<ProductAccumulator<T>> : SumTraits<T, 2> {};

template <class Sum>
using FixedOf = typename SumTraits<Sum>::Fixed;
template <class Sum>
inline constexpr int component_count = SumTraits<Sum>::components;

template <class Sum>
inline constexpr bool is_accumulator = false;
template <class T>
inline constexpr bool is_accumulator<Superaccumulator<T>> = true;
template <class T>
inline constexpr bool is_accumulator<ProductAccumulator<T>> = true;

/// The accumulator of T whose sums have this format.
template <class T, class Fixed>
using AccumulatorOf =
    std::conditional_t<Fixed::of_products, ProductAccumulator<T>, Superaccumulator<T>>;

}  // namespace Impl
}  // namespace ReduceX
