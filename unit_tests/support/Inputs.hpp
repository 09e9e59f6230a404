#pragma once

#include <optional>
#include <string>
#include <vector>

#include "Reference.hpp"

namespace Testing {

template <class T>
struct Input {
  std::string name;
  std::vector<T> terms;
  T sum;
};

/// Random signs and mantissas, with exponents from `lowest` to `highest`.
template <class T>
std::vector<T> random_terms(std::size_t count, int lowest, int highest, unsigned seed);

/// Large terms that cancel, shuffled among small ones: rounded addition gets no bit of it right.
template <class T>
std::vector<T> ill_conditioned(std::size_t count, unsigned seed);

/// Every kind of input that makes an exact sum hard, and the negative of each.
template <class T>
const std::vector<Input<T>>& hard_inputs();

/// The same for sums of products. Their `terms` are factors: x, y, x, y and so on.
template <class T>
const std::vector<Input<T>>& hard_products();

/// Many short sums, or sums of `products`, that a few doubles or a window just do or do not hold.
template <class T>
const std::vector<Input<T>>& seam_inputs(bool products);

/// Every second of `factors`, from number `first`.
template <class T>
std::vector<T> every_second(const std::vector<T>& factors, std::size_t first) {
  std::vector<T> some;
  for (std::size_t i = first; i < factors.size(); i += 2) some.push_back(factors[i]);
  return some;
}

template <class T>
std::vector<T> interleave(const std::vector<T>& x, const std::vector<T>& y) {
  std::vector<T> factors;
  for (std::size_t i = 0; i < x.size(); ++i) factors.insert(factors.end(), {x[i], y[i]});
  return factors;
}

/// Where a file of public test data would be.
std::string public_file(const std::string& name);

/// The public "sum" or "dot" cases of type T, or nothing if their file is not there.
template <class T>
std::optional<std::vector<Input<T>>> public_cases(const std::string& wanted);

}  // namespace Testing
