#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <ReduceX/linalg/Vectors.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>
#include <ReduceX/linalg/sums/Lines.hpp>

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

}  // namespace Impl::Sparse

/// y = beta * y + alpha * A * x, where row i of A has the entries from `row_map(i)` up to
/// `row_map(i + 1)`. It is mode "N" of `Sparse::spmv`. y counts the rows, and x the columns.
template <class Space, class Alpha, class RowMap, class Columns, class Values, class X, class Beta,
          class Y>
void spmv(const Space& space, const Alpha& alpha, const RowMap& row_map, const Columns& columns,
          const Values& values, const X& x, const Beta& beta, const Y& y) {
  namespace Own = Impl::Sparse;
  using Impl::Vectors;
  using T = typename Values::non_const_value_type;
  static_assert(Impl::is_line<RowMap>() && Impl::is_line<Columns>() && Impl::is_line<Values>() &&
                    unsigned{X::rank} - 1 < 2 && unsigned{Y::rank} - 1 < 2,
                "ReduceX::spmv: the row map, the columns and the values have rank 1, and x and y "
                "rank 1 or 2");
  static_assert(Impl::is_ieee_scalar<T> && std::is_same_v<typename X::non_const_value_type, T> &&
                    std::is_same_v<typename Y::value_type, T>,
                "ReduceX::spmv: the values, x and y must all hold float, or all double, and y must "
                "not be const");
  static_assert(Impl::reaches_all<Space, RowMap, Columns, Values, X, Y>,
                "ReduceX::spmv: the execution space cannot access a View");
  const char* const function = "ReduceX::spmv";
  Impl::check_sparse_views(function, Vectors::of(row_map), Vectors::of(columns),
                           Vectors::of(values), Vectors::of(y));
  const Own::Matrix<T> matrix{y.extent(0),
                              x.extent(0),
                              values.extent(0),
                              Own::indices_of(row_map),
                              Own::indices_of(columns),
                              values.data()};
  Own::multiply<Space, T>(function, space, "N", static_cast<T>(alpha), matrix, Vectors::of(x),
                          static_cast<T>(beta), Vectors::of(y));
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
  using T = typename decltype(a.values)::non_const_value_type;
  static_assert(Impl::is_ieee_scalar<T> && std::is_same_v<typename X::non_const_value_type, T> &&
                    std::is_same_v<typename Y::value_type, T>,
                "ReduceX::Sparse::spmv: A, x and y must all hold float, or all double, and y must "
                "not be const");
  static_assert(Impl::reaches_all<Space, decltype(a.values), X, Y>,
                "ReduceX::Sparse::spmv: the execution space cannot access A, x or y");
  static_assert(unsigned{X::rank} - 1 < 2 && unsigned{Y::rank} - 1 < 2,
                "ReduceX::Sparse::spmv: x and y have rank 1 or 2");
  const Own::Matrix<T> matrix{static_cast<std::uint64_t>(a.numRows()),
                              static_cast<std::uint64_t>(a.numCols()),
                              a.graph.entries.extent(0),
                              Own::indices_of(a.graph.row_map),
                              Own::indices_of(a.graph.entries),
                              a.values.data()};
  Own::multiply<Space, T>(Own::spmv_name, space, mode, static_cast<T>(alpha), matrix,
                          Impl::Vectors::of(x), static_cast<T>(beta), Impl::Vectors::of(y));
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
