#pragma once

// What the programs of this folder share. It uses only Kokkos and the standard library.

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#define CHECK(...) Released::check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

namespace Released {

using Space = Kokkos::DefaultExecutionSpace;
using Memory = Space::memory_space;
using Range = Kokkos::RangePolicy<Space>;

inline int failures = 0;

inline void check(bool holds, const char* claim, const char* file, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, claim);
  ++failures;
}

template <class Error, class Action>
bool throws(const Action& action) {
  try {
    action();
  } catch (const Error&) {
    return true;
  }
  return false;
}

/// Terms 3 k to 3 k + 2 sum to 1, which rounded additions would lose, also as floats.
KOKKOS_INLINE_FUNCTION double term(int i) { return i % 3 == 1 ? 1 : (i % 3 - 1) * 0x1p60; }
constexpr int term_count = 300;
constexpr double term_sum = 100;

template <class T>
Kokkos::View<T*, Memory> to_view(const std::vector<T>& values) {
  const Kokkos::View<T*, Memory> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

/// The elements of a contiguous View, in the order of memory.
template <class View, class T = typename View::non_const_value_type>
std::vector<T> to_vector(const View& view) {
  Kokkos::fence();
  const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return {copy.data(), copy.data() + copy.size()};
}

template <class View>
bool holds(const View& view, const std::vector<typename View::non_const_value_type>& expected) {
  return to_vector(view) == expected;
}

inline std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(path + " cannot be opened");
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace Released
