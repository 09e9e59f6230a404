#pragma once

// Ordinary reductions over whole numbers, which every order of joining must get exactly right.
// Each has `run(policy)`, which returns a digest of its results, and `expected`.

#include "Data.hpp"

namespace Perf {

template <class Space, class T>
struct WholeNumbers {
  std::vector<T> pattern = whole_pattern<T>();
  std::size_t size;
  Array<Space, T> terms;

  /// `spare` more terms follow the range.
  explicit WholeNumbers(std::size_t count, std::size_t spare = 0)
      : size(count), terms(repeat<Space>(pattern, count + spare)) {}

  Kokkos::RangePolicy<Space> range() const { return Kokkos::RangePolicy<Space>(0, size); }
  double sum(std::size_t first = 0) const { return sum_of_repeat(pattern, size, first); }
  auto end() const { return pattern.begin() + static_cast<std::ptrdiff_t>(std::min(size, period)); }
};

template <class Space, class T>
struct SumWork {
  AddTerms<Space, T> functor;
  double expected;

  explicit SumWork(const WholeNumbers<Space, T>& data)
      : functor{data.terms}, expected(data.sum()) {}
  template <class Policy>
  double run(const Policy& policy) const {
    T sum;
    Kokkos::parallel_reduce("timed", policy, functor, Kokkos::Sum<T>(sum));
    return sum;
  }
};

template <class Space, class T>
struct MinWork {
  Array<Space, T> x;
  double expected;

  explicit MinWork(const WholeNumbers<Space, T>& data)
      : x(data.terms), expected(*std::min_element(data.pattern.begin(), data.end())) {}
  KOKKOS_FUNCTION void operator()(int i, T& least) const {
    if (x(i) < least) least = x(i);
  }
  template <class Policy>
  double run(const Policy& policy) const {
    T least;
    Kokkos::parallel_reduce("timed", policy, *this, Kokkos::Min<T>(least));
    return least;
  }
};

/// Has its own terms, with one lowest, since Kokkos's kernel may break ties either way.
template <class Space, class T>
struct MinLocWork {
  Array<Space, T> x;
  double expected;

  explicit MinLocWork(const WholeNumbers<Space, T>& data)
      : x(repeat<Space>(data.pattern, data.size)) {
    const std::size_t location = data.size / 3 * 2;
    Kokkos::deep_copy(Kokkos::subview(x, location), T{-20});
    expected = 100.0 * static_cast<double>(location) - 20;
  }
  KOKKOS_FUNCTION void operator()(int i, Kokkos::ValLocScalar<T, int>& least) const {
    if (x(i) < least.val) {
      least.val = x(i);
      least.loc = i;
    }
  }
  template <class Policy>
  double run(const Policy& policy) const {
    Kokkos::ValLocScalar<T, int> least;
    Kokkos::parallel_reduce("timed", policy, *this, Kokkos::MinLoc<T, int>(least));
    return 100.0 * least.loc + least.val;
  }
};

template <class Space, class T>
struct SumMinMaxWork {
  Array<Space, T> x;
  double expected;

  explicit SumMinMaxWork(const WholeNumbers<Space, T>& data) : x(data.terms) {
    const auto [least, most] = std::minmax_element(data.pattern.begin(), data.end());
    expected = digest(data.sum(), *least, *most);
  }
  static double digest(double sum, double least, double most) {
    return (100 * sum + least) * 100 + most;
  }
  KOKKOS_FUNCTION void operator()(int i, T& sum, T& least, T& most) const {
    const T term = x(i);
    sum += term;
    if (term < least) least = term;
    if (term > most) most = term;
  }
  template <class Policy>
  double run(const Policy& policy) const {
    T sum{}, least{}, most{};
    Kokkos::parallel_reduce("timed", policy, *this, Kokkos::Sum<T>(sum), Kokkos::Min<T>(least),
                            Kokkos::Max<T>(most));
    return digest(sum, least, most);
  }
};

template <class Work, class Policy>
Contender contender(const std::string& name, const Work& work, const Policy& policy) {
  return contender(name, work.expected, 0, [=](double& digest) { digest = work.run(policy); });
}

}  // namespace Perf
