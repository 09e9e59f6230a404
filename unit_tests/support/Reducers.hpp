#pragma once

// Users' reducers and functors, with values that make a wrong join show.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <tuple>
#include <vector>

namespace Testing {

/// A different small number for each index and component.
KOKKOS_INLINE_FUNCTION int pattern(int i, int component = 0) {
  return static_cast<int>((static_cast<unsigned>(i + 977 * component) * 2654435761U) >> 22) - 500;
}

template <class T, int Count>
struct Packet {
  T item[Count];
  bool operator==(const Packet& other) const { return std::equal(item, item + Count, other.item); }
};

/// Sums the even items and takes the maximum of the odd ones, through a functor's own hooks.
template <class T, int Count>
struct PacketFunctor {
  using value_type = Packet<T, Count>;
  KOKKOS_FUNCTION void init(value_type& value) const {
    for (int k = 0; k < Count; ++k) value.item[k] = static_cast<T>(k % 2 == 0 ? 0 : 1);
  }
  KOKKOS_FUNCTION void join(value_type& value, const value_type& other) const {
    for (int k = 0; k < Count; ++k) combine(value, k, other.item[k]);
  }
  KOKKOS_FUNCTION void operator()(int i, value_type& value) const {
    for (int k = 0; k < Count; ++k) combine(value, k, static_cast<T>(pattern(i, k)));
  }
  KOKKOS_FUNCTION static void combine(value_type& value, int k, T item) {
    T& own = value.item[k];
    own = k % 2 == 0 ? static_cast<T>(own + item) : own < item ? item : own;
  }
  value_type expected(int count) const {
    value_type value;
    init(value);
    for (int i = 0; i < count; ++i) (*this)(i, value);
    return value;
  }
};

/// An array of run-time length.
struct ColumnSums {
  using value_type = std::int64_t[];
  unsigned value_count;
  KOKKOS_FUNCTION void operator()(int i, std::int64_t* sums) const {
    for (unsigned c = 0; c < value_count; ++c) sums[c] += pattern(i, static_cast<int>(c));
  }
  std::vector<std::int64_t> expected(int count) const {
    std::vector<std::int64_t> sums(value_count);
    for (int i = 0; i < count; ++i) (*this)(i, sums.data());
    return sums;
  }
};

/// A sum, a minimum and a maximum, which all have atomics.
struct SumMinMax {
  KOKKOS_FUNCTION void operator()(int i, double& sum, int& least, float& most) const {
    sum += pattern(i);
    if (pattern(i) < least) least = pattern(i);
    if (static_cast<float>(pattern(i)) > most) most = static_cast<float>(pattern(i));
  }
  static std::tuple<double, int, float> expected(int count) {
    std::tuple values(0.0, std::numeric_limits<int>::max(),
                      Kokkos::reduction_identity<float>::max());
    for (int i = 0; i < count; ++i)
      SumMinMax{}(i, std::get<0>(values), std::get<1>(values), std::get<2>(values));
    return values;
  }
};

}  // namespace Testing
