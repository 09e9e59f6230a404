#pragma once

// Contenders whose result is an array.

#include "Comparison.hpp"
#include "support/Shapes.hpp"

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

/// A contender whose kernel fills `expected.found`.
template <class Policy, class F, class T>
Contender filling(const char* name, const Policy& policy, const F& functor,
                  const Expected<T>& expected) {
  return {name, [=] { Kokkos::parallel_for(policy, functor), Kokkos::fence(); }, expected.check()};
}

/// The slow way to an exact sum, which checks the fast one: each term goes straight to the words.
template <class T, int Degree = 1>
struct Checker {
  ReduceX::Impl::FixedPoint<ReduceX::Impl::FixedFormat<T, Degree>> words;
  KOKKOS_FUNCTION void operator+=(T term) { words.add_terms(&term, 1); }
  KOKKOS_FUNCTION void add_product(T a, T b) {
    const ReduceX::Impl::Factors<T> term{a, b};
    words.add_terms(&term, 1);
  }
  KOKKOS_FUNCTION T round() const { return words.round(); }
};

template <class Sum>
KOKKOS_FORCEINLINE_FUNCTION auto value_of(const Sum& sum) {
  if constexpr (std::is_floating_point_v<Sum>)
    return sum;
  else
    return sum.round();
}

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

}  // namespace Perf
