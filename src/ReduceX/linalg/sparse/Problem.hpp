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

  /// A kernel cannot throw, so an entry outside the matrix makes its row NaN.
  REDUCEX_IMPL_FORCEINLINE T x_at(std::uint64_t column) const {
    return column < this->columns ? x[column * x_stride] : bit_cast<T>(+Format::quiet_nan);
  }

  REDUCEX_IMPL_FORCEINLINE Segmented::Segments segments() const {
    return {this->rows, this->offsets, 0, this->entries};
  }

  template <class Rest = Segmented::NoRest>
  REDUCEX_IMPL_FORCEINLINE Factors<T> term(std::uint64_t entry, const Rest& /*rest*/ = {}) const {
    return {this->values[entry], x_at(this->column_of[entry])};
  }

  template <class Use>
  auto in_lanes(const Use& use) const {
    const auto with = [&](auto column) REDUCEX_IMPL_INLINED {
      return use([&](auto& sums, const auto& gather) REDUCEX_IMPL_INLINED {
        const auto value = [&](std::uint64_t k) { return this->values[k]; };
        const auto factor = [&](std::uint64_t k) {
          return x_at(this->column_of.template at<decltype(column)>(k));
        };
        sums.template add_product<T>(gather(value), gather(factor));
      });
    };
    return this->column_of.wide ? with(std::uint64_t{}) : with(std::uint32_t{});
  }

  REDUCEX_IMPL_FORCEINLINE void store(std::uint64_t row, T sum) const {
    Scaled<T>{alpha, beta}(y[row * y_stride], sum);
  }
};

}  // namespace ReduceX::Impl::Sparse
