#pragma once

#include <ReduceX/kokkos/Compatibility.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <ReduceX/linalg/Vectors.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>

namespace ReduceX {
namespace Impl::Sparse {

/// Checks its arguments, and multiplies. Compiled in the library for each execution space.
template <class Space, class T>
void multiply(const char* function, const Space& space, const char* mode, T alpha,
              const Matrix<T>& matrix, Vectors x, T beta, Vectors y);

/// ReduceX_Sparse.hpp sets this, and is the only file that needs Kokkos Kernels.
template <class Matrix>
inline constexpr bool is_crs = false;

template <class View>
Indices indices_of(const View& view) {
  constexpr std::size_t bytes = sizeof(typename View::value_type);
  static_assert(
      std::is_integral_v<typename View::value_type> && (bytes == 4 || bytes == 8),
      "ReduceX: for spmv, the matrix's ordinal and size types must be integers of 4 or 8 bytes");
  return {view.data(), bytes == 8};
}

/// `multiply` for Views, of a matrix that has so many rows and columns.
template <class Space, class Alpha, class RowMap, class Columns, class Values, class X, class Beta,
          class Y>
void multiply_views(const char* function, const Space& space, const char* mode, const Alpha& alpha,
                    std::uint64_t rows, std::uint64_t columns, const RowMap& row_map,
                    const Columns& column_of, const Values& values, const X& x, const Beta& beta,
                    const Y& y) {
  using T = typename Values::non_const_value_type;
  static_assert(is_line<RowMap>() && is_line<Columns>() && is_line<Values>() &&
                    unsigned{X::rank} - 1 < 2 && unsigned{Y::rank} - 1 < 2,
                "ReduceX::spmv, Sparse::spmv: the row map, the columns and the values have rank 1, "
                "and x and y "
                "rank 1 or 2");
  static_assert(is_ieee_scalar<T> && std::is_same_v<typename X::non_const_value_type, T> &&
                    std::is_same_v<typename Y::value_type, T>,
                "ReduceX::spmv, Sparse::spmv: A, x and y must all hold float, or all double, and y "
                "must not be const");
  static_assert(reaches_all<Space, RowMap, Columns, Values, X, Y>,
                "ReduceX::spmv, Sparse::spmv: the execution space cannot access A, x or y");
  const Matrix<T> matrix{rows,
                         columns,
                         column_of.extent(0),
                         Sparse::indices_of(row_map),
                         Sparse::indices_of(column_of),
                         values.data()};
  Sparse::multiply<Space, T>(function, space, mode, static_cast<T>(alpha), matrix, Vectors::of(x),
                             static_cast<T>(beta), Vectors::of(y));
}

}  // namespace Impl::Sparse

/// y = beta * y + alpha * A * x, where row i of A has the entries from `row_map(i)` up to
/// `row_map(i + 1)`. It is mode "N" of `Sparse::spmv`. y counts the rows, and x the columns.
template <class Space, class Alpha, class RowMap, class Columns, class Values, class X, class Beta,
          class Y>
void spmv(const Space& space, const Alpha& alpha, const RowMap& row_map, const Columns& columns,
          const Values& values, const X& x, const Beta& beta, const Y& y) {
  using Impl::Vectors;
  const char* const function = "ReduceX::spmv";
  Impl::check_sparse_views(function, Vectors::of(row_map), Vectors::of(columns),
                           Vectors::of(values), Vectors::of(y));
  Impl::Sparse::multiply_views(function, space, "N", alpha, y.extent(0), x.extent(0), row_map,
                               columns, values, x, beta, y);
}

/// The same on the execution space of y.
template <class Alpha, class RowMap, class Columns, class Values, class X, class Beta, class Y>
void spmv(const Alpha& alpha, const RowMap& row_map, const Columns& columns, const Values& values,
          const X& x, const Beta& beta, const Y& y) {
  Impl::require_kokkos("ReduceX::spmv");
  ReduceX::spmv(typename Y::execution_space(), alpha, row_map, columns, values, x, beta, y);
}

namespace Sparse {

/// y = beta * y + alpha * op(A) * x, as `KokkosSparse::spmv`, with each row's sum correctly
/// rounded. Mode "N" does not block on a GPU; "T" transposes A on each call, and does. Throws
/// std::invalid_argument for another mode, or for vectors that are too short.
template <class Space, class Alpha, class Crs, class X, class Beta, class Y,
          std::enable_if_t<Kokkos::is_execution_space<Space>::value, int> = 0>
void spmv(const Space& space, const char mode[], const Alpha& alpha, const Crs& a, const X& x,
          const Beta& beta, const Y& y) {
  namespace Own = Impl::Sparse;
  static_assert(Own::is_crs<Crs>, "ReduceX::Sparse::spmv: A must be a KokkosSparse::CrsMatrix");
  Own::multiply_views(Own::spmv_name, space, mode, alpha, static_cast<std::uint64_t>(a.numRows()),
                      static_cast<std::uint64_t>(a.numCols()), a.graph.row_map, a.graph.entries,
                      a.values, x, beta, y);
}

/// The same on the matrix's execution space.
template <class Alpha, class Crs, class X, class Beta, class Y>
void spmv(const char mode[], const Alpha& alpha, const Crs& a, const X& x, const Beta& beta,
          const Y& y) {
  Impl::require_kokkos(Impl::Sparse::spmv_name);
  Sparse::spmv(typename Crs::execution_space(), mode, alpha, a, x, beta, y);
}

/// These two take Kokkos Kernels' SPMVHandle or Controls, and do not use it: no result depends on
/// an algorithm.
template <class Space, class Handle, class Alpha, class Crs, class X, class Beta, class Y>
void spmv(const Space& space, const Handle& /*handle*/, const char mode[], const Alpha& alpha,
          const Crs& a, const X& x, const Beta& beta, const Y& y) {
  Sparse::spmv(space, mode, alpha, a, x, beta, y);
}
template <class Handle, class Alpha, class Crs, class X, class Beta, class Y,
          std::enable_if_t<!Kokkos::is_execution_space<Handle>::value, int> = 0>
void spmv(const Handle& /*handle*/, const char mode[], const Alpha& alpha, const Crs& a, const X& x,
          const Beta& beta, const Y& y) {
  Sparse::spmv(mode, alpha, a, x, beta, y);
}

}  // namespace Sparse
}  // namespace ReduceX
