#pragma once

#include <ReduceX/exact/Components.hpp>
#include <ReduceX/exact/Exactly.hpp>
#include <ReduceX/exact/Rounding.hpp>

namespace ReduceX::Impl {

/// The engines' access to the sum of one component.
struct Lanes {
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static auto& of(Sum& accumulator, int component) {
    return accumulator.m_lanes[component];
  }
};

/// What Superaccumulator and ProductAccumulator share. Either is nothing but its lanes.
template <class Derived, class T, int Degree>
class Accumulator {
  using Layout = Impl::Layout<T>;
  using Span = Impl::Span<typename Layout::Scalar, Degree>;
  using Format = typename Span::Format;

 public:
  /// Adds a term exactly. Its type is T, or a narrower arithmetic type.
  template <class U = T>
  REDUCEX_IMPL_FORCEINLINE Derived& operator+=(const U& term) {
    return add(Impl::exactly<T>(term), false);
  }

  /// Subtracts a term exactly.
  template <class U = T>
  REDUCEX_IMPL_FORCEINLINE Derived& operator-=(const U& term) {
    return add(Impl::exactly<T>(term), true);
  }

  /// Adds another sum exactly.
  REDUCEX_IMPL_FUNCTION Derived& operator+=(const Derived& other) {
    for (int c = 0; c < Layout::count; ++c) m_lanes[c].add(other.m_lanes[c]);
    return static_cast<Derived&>(*this);
  }

  /// The sum, rounded to nearest with ties to even.
  REDUCEX_IMPL_FUNCTION T round() const {
    T result{};
    REDUCEX_IMPL_NO_UNROLL
    for (int c = 0; c < Layout::count; ++c) Layout::set(result, c, Impl::round_sum(m_lanes[c]));
    return result;
  }

  /// Whether two sums have the same exact value. Two NaN sums are equal.
  REDUCEX_IMPL_FUNCTION friend bool operator==(const Derived& a, const Derived& b) {
    for (int c = 0; c < Layout::count; ++c) {
      if (!(Settled<Span>(Lanes::of(a, c)) == Settled<Span>(Lanes::of(b, c)))) return false;
    }
    return true;
  }

  REDUCEX_IMPL_FUNCTION friend bool operator!=(const Derived& a, const Derived& b) {
    return !(a == b);
  }

 private:
  friend Derived;
  friend Lanes;

  Accumulator() = default;

  REDUCEX_IMPL_FORCEINLINE Derived& add(const T& term, bool subtract) {
    for (int c = 0; c < Layout::count; ++c) {
      auto bits = bit_cast<typename Format::Bits>(Layout::get(term, c));
      if (subtract) bits ^= Format::sign_bit;
      if constexpr (Span::of_products) {
        m_lanes[c].add_term({bits, Format::one});
      } else {
        m_lanes[c].add_term(bits);
      }
    }
    return static_cast<Derived&>(*this);
  }

  FixedPoint<Span> m_lanes[Layout::count];
};

}  // namespace ReduceX::Impl
