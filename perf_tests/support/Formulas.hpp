#pragma once

// The terms of reductions as simulation codes write them. The defaults were chosen on the first
// eight.

#include "Data.hpp"

namespace Perf {

enum class Formula {
  time_step,
  entropy,
  uneven_loop,
  neighbours,
  update,
  gather,
  residual,
  change,
  weights,
  newton,
  phases,
  rare,
  kinetic,
  polynomial,
  table,
  two_updates
};
inline constexpr const char* formula_names[] = {
    "time step", "entropy",    "uneven loop", "neighbours", "update", "gather",
    "residual",  "change",     "weights",     "newton",     "phases", "rare",
    "kinetic",   "polynomial", "table",       "two updates"};

/// All of `a` and `b` are from 1 to 2.
template <class Space>
struct Fields {
  static constexpr int spare = 4096;
  Array<Space, double> a, b, out;
  Array<Space, int> near;
  int size;

  explicit Fields(int count) : out("out", 2 * std::size_t(count)), size(count) {
    std::mt19937_64 random(5);
    std::vector<double> values(period);
    for (double& value : values) value = std::uniform_real_distribution(1.0, 2.0)(random);
    a = repeat<Space>(values, 3 * std::size_t(count) + spare);
    std::reverse(values.begin(), values.end());
    b = repeat<Space>(values, std::size_t(count) + spare);
    std::vector<int> steps(period);
    for (int& step : steps) step = static_cast<int>(random() % spare);
    near = repeat<Space>(steps, std::size_t(count));
  }

  template <Formula Which>
  KOKKOS_FORCEINLINE_FUNCTION double term(int i) const {
    double sum = 0;
    switch (Which) {
      case Formula::time_step:
        return 0.01 / (std::fabs(a(i + size) / a(i)) + std::sqrt(1.4 * b(i) / a(i)));
      case Formula::entropy:
        return a(i) * std::log(b(i) / std::pow(a(i), 1.4));
      case Formula::uneven_loop:
        for (int k = 0; k < near(i) % 9; ++k) sum += a(i + k) * b(i);
        return sum;
      case Formula::neighbours:
        for (int k = 0; k < (size < 1 << 22 ? 64 : 8); ++k) sum += a(i + 33 * k);
        return sum;
      case Formula::update:
        return out(i) = sum = a(i) + 0.5 * b(i), sum * sum;
      case Formula::gather:
        return a(i + near(i));
      case Formula::residual:
        sum = 6 * a(i + 2048) - a(i + 2047) - a(i + 2049) - a(i + 1984) - a(i + 2112) - a(i) -
              a(i + 4095) - b(i);
        return sum * sum;
      case Formula::change:
        return -std::fabs(a(i) - b(i));
      case Formula::weights:
        return b(i) * std::exp(-30 * a(i) * a(i));
      case Formula::newton:
        for (sum = a(i); std::fabs(sum * sum * sum - b(i)) > 1e-9;)
          sum -= (sum * sum * sum - b(i)) / (3 * sum * sum);
        return sum;
      case Formula::phases:
        return b(i) * std::sin(a(i)) + std::cos(b(i));
      case Formula::rare:
        return a(i) > 1.99 ? std::pow(b(i), a(i)) : 0;
      case Formula::kinetic:
        return b(i) *
               (a(3 * i) * a(3 * i) + a(3 * i + 1) * a(3 * i + 1) + a(3 * i + 2) * a(3 * i + 2));
      case Formula::polynomial:
        for (int k = 1; k <= 24; ++k) sum = sum * a(i) + 1.0 / k;
        return sum;
      case Formula::table: {
        int low = 0;
        for (int step = 512; step > 0; step /= 2) low += b(low + step) < a(i) ? step : 0;
        return b(low);
      }
      default:
        return out(i) = a(i) - b(i), out(i + size) = a(i) * b(i);
    }
  }
};

template <Formula Which>
inline constexpr bool takes_least = Which == Formula::time_step || Which == Formula::change;

template <class Space, Formula Which>
struct Reduced {
  Fields<Space> fields;
  KOKKOS_FUNCTION void operator()(int i, double& result) const {
    const double term = fields.template term<Which>(i);
    result = !takes_least<Which> ? result + term : term < result ? term : result;
  }

  /// With Kokkos's reducer.
  template <class Policy>
  void run(const Policy& policy, double& result) const {
    using Reducer =
        std::conditional_t<takes_least<Which>, Kokkos::Min<double>, Kokkos::Sum<double>>;
    Kokkos::parallel_reduce(policy, *this, Reducer(result));
  }
};

}  // namespace Perf
