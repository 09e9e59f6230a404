#pragma once

// Contenders whose result is an array.

#include "Comparison.hpp"

namespace Perf {

/// An output on the default space, and what each of its values must be within `allowance` of.
template <class T>
struct Expected {
  static constexpr T spoilt = std::numeric_limits<T>::lowest();
  Array<Kokkos::DefaultExecutionSpace, T> found, values;
  double allowance;

  KOKKOS_FUNCTION void operator()(int i, int& wrong) const {
    wrong += std::fabs(double{found(i)} - values(i)) <= allowance ? 0 : 1;
    found(i) = spoilt;
  }

  /// A contender's check, which spoils the output for the next run.
  std::function<bool()> check() const {
    return [*this] {
      int wrong = 0;
      Kokkos::parallel_reduce(found.size(), *this, wrong);
      return wrong == 0;
    };
  }
};

/// Some places of an output, and the right values there.
template <class T>
struct Probes {
  std::vector<std::size_t> places;
  std::vector<T> values;
};

/// Times `run`, and a fence unless it `waits` itself. Its output must be within `allowance` of each
/// probe, relative to `scale` if that is larger. They are then spoilt for the next run.
template <class Space, class T>
Contender writer(const std::string& name, const Array<Space, T>& output, const Probes<T>& probes,
                 double allowance, double scale, const std::function<void()>& run,
                 bool waits = false) {
  return {name,
          [=, space = Space()] {
            run();
            if (!waits) space.fence();
          },
          [=] {
            bool right = true;
            for (std::size_t k = 0; k < probes.places.size(); ++k) {
              const auto place = Kokkos::subview(output, probes.places[k]);
              T found = 0;
              Kokkos::deep_copy(found, place);
              Kokkos::deep_copy(place, std::numeric_limits<T>::quiet_NaN());
              right &= std::abs(found - probes.values[k]) <=
                       allowance * std::max<double>(scale, std::abs(probes.values[k]));
            }
            return right;
          }};
}

/// The largest magnitude in a pattern.
template <class T>
double scale_of(const std::vector<T>& pattern) {
  const auto [least, most] = std::minmax_element(pattern.begin(), pattern.end());
  return std::max(-*least, *most);
}

/// In place of a number of binades: the worst data, in which sums cancel over the whole range.
inline constexpr int cancelling = 0;

template <class T>
std::vector<T> pattern_of(int binades) {
  auto pattern = spread_pattern<T>(binades == cancelling ? 1900 : binades);
  for (std::size_t i = 0; binades == cancelling && i < period; ++i) {
    if (i >= period / 16 * 16) {
      pattern[i] = 0;
    } else if (i % 16 >= 8) {
      pattern[i] = -pattern[i - 8];
    }
  }
  return pattern;
}

template <class T>
std::string data_name(int binades) {
  return std::string(type_name<T>) + "/" +
         (binades == cancelling ? "cancelling" : std::to_string(binades) + " binades");
}

}  // namespace Perf
