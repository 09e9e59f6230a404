#pragma once

#include <ReduceX.hpp>
#include <algorithm>
#include <cmath>
#include <memory>
#include <random>

#include "Timing.hpp"

namespace Perf {

template <class Space, class T>
using Array = Kokkos::View<T*, typename Space::memory_space>;

template <class T>
inline constexpr const char* type_name = sizeof(T) == 4 ? "float" : "double";

/// Large arrays repeat a random pattern of this length, so that their results are quick to derive.
inline constexpr std::size_t period = 1048573;

/// Exponents spread over `binades`. Three terms in four are positive, so that even a rounded sum
/// is close to the true one, and can be checked.
template <class T>
std::vector<T> spread_pattern(int binades) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<T> mantissa(1, 2);
  const int top = std::min(binades / 2, std::numeric_limits<T>::max_exponent - 32);
  std::uniform_int_distribution<int> exponent(top - binades, top - 1);
  std::vector<T> pattern(period);
  for (T& term : pattern)
    term = std::ldexp(random() % 4 == 0 ? -mantissa(random) : mantissa(random), exponent(random));
  return pattern;
}

/// Small whole numbers, whose sums round in no order, even as floats.
template <class T>
std::vector<T> whole_pattern() {
  std::mt19937_64 random(2);
  std::vector<T> pattern(period);
  for (T& term : pattern) term = static_cast<T>(static_cast<int>(random() % 19) - 9);
  return pattern;
}

template <class Space, class T>
Array<Space, T> repeat(const std::vector<T>& pattern, std::size_t size) {
  const Array<Space, T> array(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("terms")),
                              size);
  for (std::size_t first = 0; first < size; first += pattern.size()) {
    const std::size_t count = std::min(pattern.size(), size - first);
    Kokkos::deep_copy(Kokkos::subview(array, std::pair(first, first + count)),
                      Kokkos::View<const T*, Kokkos::HostSpace>(pattern.data(), count));
  }
  return array;
}

/// The accumulator of `size` terms that repeat after `length`. `add(sum, i)` adds term i.
template <class Sum, class Add>
Sum accumulate_repeat(std::size_t size, const Add& add, std::size_t length = period) {
  const auto sum_of = [&](std::size_t count) {
    Sum sum;
    for (std::size_t i = 0; i < count; ++i) add(sum, i);
    return sum;
  };
  Sum sum = sum_of(size % length);
  const Sum whole = sum_of(size < length ? 0 : length);
  for (std::size_t times = size / length; times > 0; --times) sum += whole;
  return sum;
}

/// The exact sum of `size` terms of the repeated pattern, from `first` on, added one at a time.
template <class T>
T sum_of_repeat(const std::vector<T>& pattern, std::size_t size, std::size_t first = 0) {
  const auto add = [&](auto& sum, std::size_t i) { sum += pattern[(first + i) % pattern.size()]; };
  return accumulate_repeat<ReduceX::Superaccumulator<T>>(size, add, pattern.size()).round();
}

/// The relative error allowed to a rounded sum of `size` terms of a spread pattern.
template <class T>
double rounding_allowance(std::size_t size) {
  return std::min(0.95, 4.0 * static_cast<double>(size) * std::numeric_limits<T>::epsilon());
}

/// A contender that calls `reduce(result)`, which must give `expected` within `allowance`. That is
/// relative, unless zero is expected.
template <class T, class Reduce>
Contender contender(const std::string& name, T expected, double allowance, const Reduce& reduce) {
  const auto result = std::make_shared<T>();
  return {name, [=] { reduce(*result); },
          [=] {
            const T found = std::exchange(*result, std::numeric_limits<T>::quiet_NaN());
            return std::abs(found - expected) <=
                   allowance * (expected == 0 ? 1 : std::abs(expected));
          }};
}

template <class Space, class T, class Sum = T>
struct AddTerms {
  Array<Space, T> terms;
  KOKKOS_FUNCTION void operator()(int i, Sum& sum) const { sum += terms(i); }
};

/// Sums a flat array as a box in the space's default layout. It has one call operator, as Kokkos 3
/// cannot deduce a result's type from several.
template <class Space, class T, class... Indices>
struct AddBoxOver {
  static constexpr int rank = sizeof...(Indices);
  using View = Kokkos::View<std::conditional_t<rank == 2, T**, T***>, typename Space::memory_space>;
  using Policy = Kokkos::MDRangePolicy<Space, Kokkos::Rank<rank>>;
  View box;

  static AddBoxOver over(const Array<Space, T>& flat, int edge) {
    if constexpr (rank == 2) {
      return {View(flat.data(), edge, edge)};
    } else {
      return {View(flat.data(), edge, edge, edge)};
    }
  }
  Policy policy() const {
    typename Policy::point_type upper{};
    for (int d = 0; d < rank; ++d) upper[d] = static_cast<std::int64_t>(box.extent(0));
    return Policy(typename Policy::point_type{}, upper);
  }
  KOKKOS_FUNCTION void operator()(Indices... indices, T& sum) const { sum += box(indices...); }
};

template <class Space, class T, int Rank>
using AddBox = std::conditional_t<Rank == 2, AddBoxOver<Space, T, int, int>,
                                  AddBoxOver<Space, T, int, int, int>>;

}  // namespace Perf
