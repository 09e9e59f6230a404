#pragma once

// The tests' oracle, in Boost.Multiprecision integers. It shares no code with the library.

#include <gtest/gtest.h>
#include <vector>

namespace Testing {

/// The correctly rounded sum of `terms`, each taken 2^doublings times.
template <class T>
T reference_sum(const std::vector<T>& terms, int doublings = 0);

/// The correctly rounded sums of the first 0, 1, 2 and so on of `terms`, up to all of them.
template <class T>
std::vector<T> reference_prefixes(const std::vector<T>& terms);

/// The correctly rounded sum of factors[0] * factors[1], factors[2] * factors[3], and so on.
template <class T>
T reference_dot(const std::vector<T>& factors);

/// The correctly rounded square root of that sum.
template <class T>
T reference_root(const std::vector<T>& factors);

/// Equal bits. A NaN must be the library's one quiet NaN.
testing::AssertionResult same_bits(double actual, double expected);
testing::AssertionResult same_bits(float actual, float expected);

}  // namespace Testing
