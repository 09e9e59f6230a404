#pragma once

#include <ReduceX/exact/Components.hpp>
#include <ReduceX/exact/Rounding.hpp>

namespace ReduceX {

namespace Impl {

/// Whether every value of type U is also a value of type T.
template <class U, class T>
constexpr bool fits_in() {
  if constexpr (std::is_arithmetic_v<U> && std::is_arithmetic_v<T>) {
    return std::numeric_limits<U>::digits <= std::numeric_limits<T>::digits;
  } else {
    return std::is_same_v<U, T>;
  }
}

template <class U, class T>
inline constexpr bool fits = fits_in<U, T>();

/// `term` as a T, which must not round it.
template <class T, class U>
REDUCEX_IMPL_FORCEINLINE decltype(auto) exactly(const U& term) {
  static_assert(fits<U, T>,
                "ReduceX: the term of an exact sum of T is not a T or a narrower number, so "
                "converting it could round; convert it yourself or use a wider sum");
  if constexpr (std::is_same_v<U, T>) {
    return term;
  } else {
    if constexpr (std::is_same_v<U, float>) {
      // Under flush-to-zero the processor's conversion drops a subnormal. Its integer mantissa
      // converts safely, and is then scaled in the exponent field.
      using Narrow = FloatFormat<float>;
      using Wide = FloatFormat<double>;
      const auto bits = bit_cast<Narrow::Bits>(term);
      if (REDUCEX_IMPL_UNLIKELY(Narrow::exponent(bits) == 0 && !Narrow::is_zero(bits))) {
        const auto whole = bit_cast<Wide::Bits>(static_cast<double>(Narrow::mantissa(bits)));
        const auto scale = Wide::Bits{-1 - Narrow::unit_exponent} << Wide::fraction_bits;
        return bit_cast<T>((whole - scale) | (Narrow::negative(bits) ? Wide::sign_bit : 0));
      }
    }
    return static_cast<T>(term);
  }
}

/// The engines' access to the sum of one component.
struct Lanes {
  template <class Accumulator>
  REDUCEX_IMPL_FORCEINLINE static auto& of(Accumulator& accumulator, int component) {
    return accumulator.m_lanes[component];
  }
};

}  // namespace Impl

/// An exact sum of values of type T, as a trivially copyable value on host and device.
/// It starts at zero. T is float, double, or any type with `Components`.
template <class T>
class Superaccumulator {
  using Layout = Impl::Layout<T>;
  using Scalar = typename Layout::Scalar;
  using Span = Impl::Span<Scalar>;
  using Format = typename Span::Format;
  using Bits = typename Format::Bits;

 public:
  // Not defaulted: `Superaccumulator{}` would then zero every byte first.
  // NOLINTNEXTLINE(modernize-use-equals-default)
  REDUCEX_IMPL_FORCEINLINE Superaccumulator() {}

  /// Adds a term exactly. Its type is T, or a narrower arithmetic type.
  template <class U = T>
  REDUCEX_IMPL_FORCEINLINE Superaccumulator& operator+=(const U& term) {
    add(Impl::exactly<T>(term), false);
    return *this;
  }

  /// Subtracts a term exactly.
  template <class U = T>
  REDUCEX_IMPL_FORCEINLINE Superaccumulator& operator-=(const U& term) {
    add(Impl::exactly<T>(term), true);
    return *this;
  }

  /// Adds another sum exactly.
  REDUCEX_IMPL_FUNCTION Superaccumulator& operator+=(const Superaccumulator& other) {
    for (int c = 0; c < Layout::count; ++c) m_lanes[c].add(other.m_lanes[c]);
    return *this;
  }

  /// The sum, rounded to nearest with ties to even.
  REDUCEX_IMPL_FUNCTION T round() const {
    T result{};
    REDUCEX_IMPL_NO_UNROLL
    for (int c = 0; c < Layout::count; ++c) Layout::set(result, c, Impl::round_sum(m_lanes[c]));
    return result;
  }

  /// Whether two sums have the same exact value. Two NaN sums are equal.
  REDUCEX_IMPL_FUNCTION friend bool operator==(const Superaccumulator& a,
                                               const Superaccumulator& b) {
    for (int c = 0; c < Layout::count; ++c) {
      if (!(Impl::Settled<Span>(a.m_lanes[c]) == Impl::Settled<Span>(b.m_lanes[c]))) return false;
    }
    return true;
  }

  REDUCEX_IMPL_FUNCTION friend bool operator!=(const Superaccumulator& a,
                                               const Superaccumulator& b) {
    return !(a == b);
  }

 private:
  friend Impl::Lanes;

  REDUCEX_IMPL_FORCEINLINE void add(const T& term, bool subtract) {
    for (int c = 0; c < Layout::count; ++c) {
      const auto bits = Impl::bit_cast<Bits>(Layout::get(term, c));
      m_lanes[c].add_term(subtract ? bits ^ Format::sign_bit : bits);
    }
  }

  Impl::FixedPoint<Span> m_lanes[Layout::count];
};

}  // namespace ReduceX
