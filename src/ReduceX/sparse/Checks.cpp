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

// As in Kokkos Kernels, only the first letter counts.
bool is_transposed(const char* mode) {
  const std::string text = mode != nullptr ? mode : "";
  if (text[0] == 'N' || text[0] == 'C') return false;
  if (text[0] == 'T' || text[0] == 'H') return true;
  refuse("the mode is \"" + text + "\"; it must begin with N or T, or C or H for the same");
}

template <class T>
void fit_vectors(bool transposed, const Matrix<T>& matrix, Vectors<const T>& x, Vectors<T>& y) {
  const auto text = [](std::uint64_t rows, std::uint64_t columns) {
    return std::to_string(rows) + " x " + std::to_string(columns);
  };
  const std::uint64_t read = transposed ? matrix.rows : matrix.columns;
  const std::uint64_t written = transposed ? matrix.columns : matrix.rows;
  if (x.rows < read || y.rows < written || x.columns != y.columns) {
    refuse("the extents do not match: A is " + text(matrix.rows, matrix.columns) +
           (transposed ? " and transposed" : "") + ", x is " + text(x.rows, x.columns) +
           " and y is " + text(y.rows, y.columns));
  }
  x.rows = read;
  y.rows = written;
  if (Blas::overlap(footprint(x), footprint(y))) refuse("x and y overlap");
}

template void fit_vectors(bool, const Matrix<float>&, Vectors<const float>&, Vectors<float>&);
template void fit_vectors(bool, const Matrix<double>&, Vectors<const double>&, Vectors<double>&);

}  // namespace ReduceX::Impl::Sparse
