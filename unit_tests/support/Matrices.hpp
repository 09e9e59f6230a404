#pragma once

#include <ReduceX/linalg/sparse/Problem.hpp>

#include "Inputs.hpp"

namespace Testing {

/// A matrix in compressed rows, on the host, and a vector that it can multiply.
template <class T>
struct System {
  std::vector<std::uint64_t> offsets{0};
  std::vector<int> columns;
  std::vector<T> values, x;

  std::size_t rows() const { return offsets.size() - 1; }

  /// The correctly rounded sum of each row.
  std::vector<T> product() const;

  /// With each row's entries in a random order, and the same `x` where it is long enough.
  System transposed(unsigned seed) const;

  /// y = A x, in the library's own terms.
  ReduceX::Impl::Sparse::Problem<T> problem(std::vector<T>& y) const {
    y.assign(rows(), 5);
    return {{rows(),
             x.size(),
             values.size(),
             {offsets.data(), true},
             {columns.data(), false},
             values.data()},
            1,
            0,
            x.data(),
            y.data(),
            1,
            1};
  }
};

/// A row for each of these sums of products, with columns of its own.
template <class T>
System<T> system_of(const std::vector<Input<T>>& inputs);

/// Short rows, with small whole values that often give ties and zeros, and two of `longest`.
template <class T>
System<T> ragged_system(int rows, int longest);

/// A public Matrix Market file, or nothing if it is not there.
std::optional<System<double>> public_system(const std::string& name);

template <class T>
testing::AssertionResult same_bits(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (auto same = same_bits(actual[i], expected[i]); !same) return same << " in row " << i;
  }
  return testing::AssertionSuccess();
}

}  // namespace Testing
