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

template <class Derived, class T, int Degree>
class Accumulator;

template <class Derived, class T, int Degree>
std::true_type test_accumulator(const volatile Accumulator<Derived, T, Degree>*);
std::false_type test_accumulator(...);

/// Whether U is an accumulator, or a class that is derived from one.
template <class U>
inline constexpr bool holds_a_sum =
    decltype(Impl::test_accumulator(std::declval<std::add_pointer_t<U>>()))::value;

/// What Superaccumulator and ProductAccumulator share. Either is nothing but its lanes.
template <class Derived, class T, int Degree>
class Accumulator {
  using Layout = Impl::Layout<T>;
  using Span = Impl::Span<typename Layout::Scalar, Degree>;
  using Format = typename Span::Format;

  static constexpr bool of_a_number = Layout::count == parts_of_number<T>;
  /// A number that does not fit is taken too, so that it is refused in words.
  template <class U>
  static constexpr bool starts_a_sum =
      fits<U, T> || (of_a_number && !std::is_class_v<U> && !std::is_same_v<U, int>);
  struct LiteralZero;

 public:
  /// Starts with one term, as in `Superaccumulator<double> sum = 0.0;`.
  template <class U, std::enable_if_t<starts_a_sum<U>, int> = 0>
  REDUCEX_IMPL_FORCEINLINE Accumulator(const U& term) {  // NOLINT(*-explicit-*)
    *this += term;
  }

  // An int can have more bits than a float, but `= 0` has not. Any other int is refused in words.
  REDUCEX_IMPL_FORCEINLINE Accumulator(LiteralZero* /*zero*/) {}  // NOLINT(*-explicit-*)
  template <class U = T, std::enable_if_t<of_a_number && !fits<int, U>, int> = 0>
  REDUCEX_IMPL_FORCEINLINE Accumulator(long long term) {  // NOLINT(*-explicit-*)
    *this += Impl::exactly<U>(term);
  }

  /// Adds a term exactly. Its type is T, or one that converts to T without loss.
  template <class U = T, std::enable_if_t<!holds_a_sum<U>, int> = 0>
  REDUCEX_IMPL_FORCEINLINE Derived& operator+=(const U& term) {
    return add(Impl::exactly<T>(term), false);
  }

  /// Subtracts a term exactly.
  template <class U = T, std::enable_if_t<!holds_a_sum<U>, int> = 0>
  REDUCEX_IMPL_FORCEINLINE Derived& operator-=(const U& term) {
    return add(Impl::exactly<T>(term), true);
  }

  /// Adds another sum exactly. Its range must lie within this one's.
  template <class Other, class U, int OtherDegree>
  REDUCEX_IMPL_FUNCTION Derived& operator+=(const Accumulator<Other, U, OtherDegree>& other) {
    if constexpr (std::is_same_v<Other, Derived>) {
      for (int c = 0; c < Layout::count; ++c) m_lanes[c].add(other.m_lanes[c]);
      return static_cast<Derived&>(*this);
    } else {
      return add_sum(other, false);
    }
  }

  /// Subtracts another sum exactly.
  template <class Other, class U, int OtherDegree>
  REDUCEX_IMPL_FUNCTION Derived& operator-=(const Accumulator<Other, U, OtherDegree>& other) {
    return add_sum(other, true);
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
  template <class, class, int>
  friend class Accumulator;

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

  template <class Other, class U, int OtherDegree>
  REDUCEX_IMPL_FUNCTION Derived& add_sum(const Accumulator<Other, U, OtherDegree>& other,
                                         bool subtract) {
    using Narrow = Accumulator<Other, U, OtherDegree>;
    static_assert(fits<U, T> && Narrow::Span::term_bits <= Span::term_bits,
                  "ReduceX: the other accumulator holds another type or a wider range, so "
                  "converting it could round; add this one to it, or add what it rounds to");
    // A real sum goes to the real part of a complex one, as a real term does.
    constexpr int step = Layout::count / Narrow::Layout::count;
    for (int c = 0; c < Narrow::Layout::count; ++c)
      m_lanes[c * step].add_converted(other.m_lanes[c], subtract);
    return static_cast<Derived&>(*this);
  }

  FixedPoint<Span> m_lanes[Layout::count];
};

}  // namespace ReduceX::Impl
