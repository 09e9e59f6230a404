#pragma once

#include <ReduceX/sparse/Problem.hpp>
#include <string>

namespace ReduceX::Impl::Sparse {

/// Throws std::invalid_argument, with this cause.
[[noreturn]] void refuse(const std::string& cause);

/// These refuse an unknown mode, and vectors that do not fit the matrix or that overlap.
bool is_transposed(const char* mode);
template <class T>
void check_vectors(bool transposed, const Matrix<T>& matrix, const Vectors<const T>& x,
                   const Vectors<T>& y);

}  // namespace ReduceX::Impl::Sparse
