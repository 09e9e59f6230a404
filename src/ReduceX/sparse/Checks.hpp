#pragma once

#include <ReduceX/sparse/Problem.hpp>
#include <string>

namespace ReduceX::Impl::Sparse {

/// Throws std::invalid_argument, with this cause.
[[noreturn]] void refuse(const std::string& cause);

/// Refuses an unknown mode.
bool is_transposed(const char* mode);
/// Cuts the vectors to the rows that the product uses. Refuses them if they are short, or overlap.
template <class T>
void fit_vectors(bool transposed, const Matrix<T>& matrix, Vectors<const T>& x, Vectors<T>& y);

}  // namespace ReduceX::Impl::Sparse
