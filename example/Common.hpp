#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace Example {

KOKKOS_INLINE_FUNCTION std::uint64_t mix(std::uint64_t state) {
  state = (state + 1) * 0x9e3779b97f4a7c15;
  return (state ^ state >> 31) * 0xd6e8feb86659fd93;
}

/// A number in [0, 1) that depends only on `seed`.
KOKKOS_INLINE_FUNCTION double noise(int seed) {
  return static_cast<double>(mix(static_cast<std::uint64_t>(seed)) >> 11) * 0x1p-53;
}

inline std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <class Action>
double median_microseconds(const Action& action) {
  std::array<double, 15> times{};
  for (double& time : times) {
    const Kokkos::Timer timer;
    action();
    time = 1e6 * timer.seconds();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace Example
