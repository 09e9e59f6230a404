#pragma once

// cuBLAS and cuSPARSE on the default instance. With any other back end the functions are empty.

#include <cstddef>
#include <functional>

namespace Perf {

/// Each returns when its result is on the host.
std::function<void(double&)> vendor_dot(const double* x, const double* y, std::size_t size);
std::function<void(double&)> vendor_nrm2(const double* x, std::size_t size);

struct SquareCrs {
  int rows, entries;
  const int* offsets;
  const int* columns;
  const double* values;
};

/// Starts y = op(A) * x.
std::function<void()> vendor_spmv(bool transposed, const SquareCrs& a, const double* x, double* y);

}  // namespace Perf
