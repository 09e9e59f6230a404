#pragma once

// A sparse product as plain pointers, so that its kernels are compiled once, in the library, under
// flags that keep their floating-point arithmetic as written.

#include <ReduceX/algorithm/segmented/Segments.hpp>
#include <ReduceX/linalg/Scaled.hpp>

namespace ReduceX::Impl::Sparse {

inline constexpr char spmv_name[] = "ReduceX::Sparse::spmv";

using Segmented::Indices;

template <class T>
struct Matrix {
  std::uint64_t rows, columns, entries;
  Indices offsets, column_of;
  const T* values;

  /// The number of the entry that is so far past the first row's first, or of the last row's end.
  REDUCEX_IMPL_FORCEINLINE std::uint64_t entry(std::uint64_t past) const {
    return offsets[0] + past < offsets[rows] ? offsets[0] + past : offsets[rows];
  }
};

/// y = beta * y + alpha * A * x, for one column. Each row is a segment of products.
template <class T>
struct Problem : Matrix<T> {
  using Format = FloatFormat<T>;
  using Fixed = FixedFormat<T, 2>;
  static constexpr bool can_reread = true, accumulates = false, is_checked = false;

  T alpha, beta;
  const T* x;
  T* y;
  std::uint64_t x_stride, y_stride;

  REDUCEX_IMPL_FORCEINLINE Segmented::Segments segments() const {
    return {this->rows, this->offsets, 0, this->entries};
  }

  /// A kernel cannot throw, so an entry outside the matrix makes its row NaN.
  template <class Rest = Ignore>
  REDUCEX_IMPL_FORCEINLINE Factors<T> term(std::uint64_t entry, const Rest& /*rest*/ = {}) const {
    const std::uint64_t column = this->column_of.at(entry);
    return {this->values[entry],
            column < this->columns ? x[column * x_stride] : bit_cast<T>(+Format::quiet_nan)};
  }

  REDUCEX_IMPL_FORCEINLINE void store(std::uint64_t row, T sum) const {
    Scaled<T>{alpha, beta}(y[row * y_stride], sum);
  }
};

}  // namespace ReduceX::Impl::Sparse
