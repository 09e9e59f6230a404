#include <ReduceX/sparse/Checks.hpp>
#include <algorithm>
#include <stdexcept>

namespace ReduceX::Impl::Sparse {

namespace {

/// Whether a column of x and one of y share an element, if they have equal strides, and otherwise
/// their first. Columns of one row-major View lie between each other, and share none.
template <class T>
bool overlap(const Vectors<const T>& x, const Vectors<T>& y) {
  if (x.rows == 0 || y.rows == 0) return false;
  for (std::uint64_t i = 0; i < x.columns; ++i) {
    for (std::uint64_t j = 0; j < y.columns; ++j) {
      const auto from = reinterpret_cast<std::uintptr_t>(x.data + i * x.column_stride);
      const auto to = reinterpret_cast<std::uintptr_t>(y.data + j * y.column_stride);
      const std::uint64_t distance = (from < to ? to - from : from - to) / sizeof(T);
      if (distance == 0) return true;
      if (x.row_stride == y.row_stride && distance < (from < to ? x.rows : y.rows) * x.row_stride &&
          distance % x.row_stride == 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

void refuse(const std::string& cause) { throw std::invalid_argument(spmv_name + (": " + cause)); }

bool is_transposed(const char* mode) {
  const std::string text = mode != nullptr ? mode : "";
  const auto is_any = [&](std::initializer_list<const char*> names) {
    return std::find(names.begin(), names.end(), text) != names.end();
  };
  if (is_any({"N", "C", "NoTranspose", "No transpose", "Conjugate"})) return false;
  if (is_any({"T", "H", "Transpose", "Hermitian"})) return true;
  refuse("the mode is \"" + text + "\"; allowed are N and T, or C and H for the same");
}

template <class T>
void check_vectors(bool transposed, const Matrix<T>& matrix, const Vectors<const T>& x,
                   const Vectors<T>& y) {
  const auto text = [](std::uint64_t rows, std::uint64_t columns) {
    return std::to_string(rows) + " x " + std::to_string(columns);
  };
  if (x.rows != (transposed ? matrix.rows : matrix.columns) ||
      y.rows != (transposed ? matrix.columns : matrix.rows) || x.columns != y.columns) {
    refuse("the extents do not match: A is " + text(matrix.rows, matrix.columns) +
           (transposed ? " and transposed" : "") + ", x is " + text(x.rows, x.columns) +
           " and y is " + text(y.rows, y.columns));
  }
  if (overlap(x, y)) refuse("x and y overlap");
}

template void check_vectors(bool, const Matrix<float>&, const Vectors<const float>&,
                            const Vectors<float>&);
template void check_vectors(bool, const Matrix<double>&, const Vectors<const double>&,
                            const Vectors<double>&);

}  // namespace ReduceX::Impl::Sparse
