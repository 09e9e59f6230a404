#pragma once

// A sparse product as plain pointers, so that its kernels are compiled once, in the library, under
// flags that keep their floating-point arithmetic as written.

#include <ReduceX/number/Rounding.hpp>
#include <cmath>

namespace ReduceX::Impl::Sparse {

inline constexpr const char* spmv_name = "ReduceX::Sparse::spmv";

/// An array of integers of 4 or 8 bytes. Negative ones read as large.
struct Indices {
  const void* data;
  bool wide;

  REDUCEX_IMPL_FORCEINLINE std::uint64_t operator[](std::uint64_t i) const {
    return wide ? at<std::uint64_t>(i) : at<std::uint32_t>(i);
  }

  template <class Word>
  REDUCEX_IMPL_FORCEINLINE Word at(std::uint64_t i) const {
    return static_cast<const Word*>(data)[i];
  }
};

template <class T>
struct Matrix {
  std::uint64_t rows, columns, entries;
  Indices offsets, column_of;
  const T* values;
};

/// y = beta * y + alpha * A * x, for one column.
template <class T>
struct Problem : Matrix<T> {
  using Format = FloatFormat<T>;

  T alpha, beta;
  const T* x;
  T* y;
  std::uint64_t x_stride, y_stride;

  /// A kernel cannot throw, so an entry outside the matrix makes its row NaN.
  REDUCEX_IMPL_FORCEINLINE T x_at(std::uint64_t column) const {
    return column < this->columns ? x[column * x_stride] : bit_cast<T>(+Format::quiet_nan);
  }

  REDUCEX_IMPL_FORCEINLINE Factors<T> factors(std::uint64_t entry) const {
    return {this->values[entry], x_at(this->column_of[entry])};
  }

  /// Processors disagree on a NaN's bits, so there is only the one.
  REDUCEX_IMPL_FORCEINLINE void store(std::uint64_t row, T sum) const {
    T& result = y[row * y_stride];
    const T value = beta == 0 ? alpha * sum : fused(alpha, sum, beta * result);
    result = Format::is_nan(bit_cast<typename Format::Bits>(value))
                 ? bit_cast<T>(+Format::quiet_nan)
                 : value;
  }

 private:
  REDUCEX_IMPL_FORCEINLINE static float fused(float a, float b, float c) {
    return std::fmaf(a, b, c);
  }
  REDUCEX_IMPL_FORCEINLINE static double fused(double a, double b, double c) {
    return std::fma(a, b, c);
  }
};

/// One row by one thread, in the whole range of products.
template <class T>
struct ExactRow {
  Problem<T> problem;

  REDUCEX_IMPL_FUNCTION void operator()(std::uint64_t row) const {
    FixedPoint<FixedFormat<T, 2>> sum;
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t k = problem.offsets[row], end = problem.offsets[row + 1]; k < end; ++k)
      sum.add_term(bit_cast<typename FixedFormat<T, 2>::Term>(problem.factors(k)));
    problem.store(row, round_sum(sum));
  }
};

}  // namespace ReduceX::Impl::Sparse
