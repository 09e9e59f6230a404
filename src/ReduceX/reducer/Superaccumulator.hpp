#pragma once

#include <ReduceX/number/Exactly.hpp>
#include <ReduceX/number/Settled.hpp>
#include <ReduceX/number/ThreadSum.hpp>
#include <ReduceX/reducer/Components.hpp>

namespace ReduceX::Impl {

/// The engines' access to the sum of one component.
struct Sums {
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static auto& of(Sum& accumulator, int component) {
    return accumulator.m_sums[component];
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

/// What Superaccumulator and ProductAccumulator share. Either is nothing but its sums.
template <class Derived, class T, int Degree>
class Accumulator {
  using Scalars = Impl::ComponentsOf<T>;
  using Fixed = Impl::FixedFormat<typename Scalars::Scalar, Degree>;
  using Format = typename Fixed::Format;

  static constexpr bool of_a_number = Scalars::count == scalars_of_number<T>;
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
  REDUCEX_IMPL_FORCEINLINE Accumulator(LiteralZero* /*zero*/) {}  // NOLINT(*-explicit-*,*-crtp-*)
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
      for (int c = 0; c < Scalars::count; ++c) m_sums[c].add(other.m_sums[c]);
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
  REDUCEX_IMPL_FORCEINLINE T round() const {
    T result{};
    REDUCEX_IMPL_NO_UNROLL
    for (int c = 0; c < Scalars::count; ++c) Scalars::set(result, c, m_sums[c].round());
    return result;
  }

  /// Whether two sums have the same exact value. Two NaN sums are equal.
  REDUCEX_IMPL_FUNCTION friend bool operator==(const Derived& a, const Derived& b) {
    for (int c = 0; c < Scalars::count; ++c) {
      if (!(Settled<Fixed>(Sums::of(a, c).words()) == Settled<Fixed>(Sums::of(b, c).words())))
        return false;
    }
    return true;
  }

  REDUCEX_IMPL_FUNCTION friend bool operator!=(const Derived& a, const Derived& b) {
    return !(a == b);
  }

 private:
  friend Derived;
  friend Sums;
  template <class, class, int>
  friend class Accumulator;

  Accumulator() = default;

  REDUCEX_IMPL_FORCEINLINE Derived& add(const T& term, bool subtract) {
    for (int c = 0; c < Scalars::count; ++c) {
      const auto bits = bit_cast<typename Format::Bits>(Scalars::get(term, c));
      m_sums[c].add_term(Fixed::term_of(subtract ? bits ^ Format::sign_bit : bits));
    }
    return static_cast<Derived&>(*this);
  }

  template <class Other, class U, int OtherDegree>
  REDUCEX_IMPL_FUNCTION Derived& add_sum(const Accumulator<Other, U, OtherDegree>& other,
                                         bool subtract) {
    using Narrow = Accumulator<Other, U, OtherDegree>;
    static_assert(fits<U, T> && Narrow::Fixed::term_bits <= Fixed::term_bits,
                  "ReduceX: the other accumulator holds another type or a wider range, so "
                  "converting it could round; add this one to it, or add what it rounds to");
    // A real sum goes to the real part of a complex one, as a real term does.
    constexpr int step = Scalars::count / Narrow::Scalars::count;
    for (int c = 0; c < Narrow::Scalars::count; ++c)
      m_sums[c * step].widened().add_converted(other.m_sums[c].words(), subtract);
    return static_cast<Derived&>(*this);
  }

  ThreadSum<Fixed> m_sums[Scalars::count];
};

}  // namespace ReduceX::Impl

namespace ReduceX {

/// An exact sum of values of type T, as a trivially copyable value on host and device.
/// It starts at zero. T is float, double, or any type with `Components`.
template <class T>
class Superaccumulator : public Impl::Accumulator<Superaccumulator<T>, T, 1> {
 public:
  // Not defaulted: `Superaccumulator{}` would then zero every byte first.
  // NOLINTNEXTLINE(modernize-use-equals-default)
  REDUCEX_IMPL_FORCEINLINE Superaccumulator() {}
  using Superaccumulator::Accumulator::Accumulator;
};

}  // namespace ReduceX
