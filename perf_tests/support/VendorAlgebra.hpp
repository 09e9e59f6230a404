#pragma once

// cuBLAS and cuSPARSE on the default instance. With any other back end the functions are empty.

#include <cstddef>
#include <functional>

namespace Perf {

/// Each returns when its result is on the host.
std::function<void(double&)> vendor_dot(const double* x, const double* y, std::size_t size);
std::function<void(double&)> vendor_nrm2(const double* x, std::size_t size);

/// Starts y = op(A) * x, for a matrix in LayoutLeft.
std::function<void()> vendor_gemv(bool transposed, int rows, int columns, const double* a,
                                  const double* x, double* y);

struct SquareCrs {
  int rows, entries;
  const int* offsets;
  const int* columns;
  const double* values;
};

/// Starts y = op(A) * x.
std::function<void()> vendor_spmv(bool transposed, const SquareCrs& a, const double* x, double* y);

}  // namespace Perf
