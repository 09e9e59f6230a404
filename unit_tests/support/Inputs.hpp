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

/// The public `sum` cases of type T, or nothing if their file is not beside the repository.
template <class T>
std::optional<std::vector<Input<T>>> public_sums();

}  // namespace Testing
