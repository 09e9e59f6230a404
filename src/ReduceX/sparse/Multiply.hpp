#pragma once

#include <ReduceX/sparse/Problem.hpp>

namespace ReduceX::Impl::Sparse {

/// Checks its arguments, and multiplies. Compiled in the library for each execution space.
template <class Space, class T>
void multiply(const Space& space, const char* mode, T alpha, const Matrix<T>& matrix,
              Vectors<const T> x, T beta, Vectors<T> y);

}  // namespace ReduceX::Impl::Sparse
