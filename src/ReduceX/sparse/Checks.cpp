#include <ReduceX/blas/Overlap.hpp>
#include <ReduceX/sparse/Checks.hpp>
#include <algorithm>
#include <stdexcept>

namespace ReduceX::Impl::Sparse {

namespace {

template <class T>
Blas::Footprint footprint(const Vectors<T>& all) {
  return {all.data, sizeof(T), all.rows, all.columns, all.row_stride, all.column_stride};
}

}  // namespace

void refuse(const std::string& cause) { throw std::invalid_argument(spmv_name + (": " + cause)); }

bool is_transposed(const char* mode) {
  const std::string text = mode != nullptr ? mode : "";
  const auto is_any = [&](std::initializer_list<const char*> names) {
    return std::find(names.begin(), names.end(), text) != names.end();
  };
  if (is_any({"N", "C", "NoTranspose", "Conjugate"})) return false;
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
  if (Blas::overlap(footprint(x), footprint(y))) refuse("x and y overlap");
}

template void check_vectors(bool, const Matrix<float>&, const Vectors<const float>&,
                            const Vectors<float>&);
template void check_vectors(bool, const Matrix<double>&, const Vectors<const double>&,
                            const Vectors<double>&);

}  // namespace ReduceX::Impl::Sparse
