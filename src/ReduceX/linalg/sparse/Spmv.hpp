#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <ReduceX/linalg/Vectors.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>

namespace ReduceX {
namespace Impl::Sparse {

/// Checks its arguments, and multiplies. Compiled in the library for each execution space.
template <class Space, class T>
void multiply(const Space& space, const char* mode, T alpha, const Matrix<T>& matrix, Vectors x,
              T beta, Vectors y);

/// ReduceX_Sparse.hpp sets this, and is the only file that needs Kokkos Kernels.
template <class Matrix>
inline constexpr bool is_crs = false;

template <class View>
Indices indices_of(const View& view) {
  constexpr std::size_t bytes = sizeof(typename View::value_type);
  static_assert(
      bytes == 4 || bytes == 8,
      "ReduceX::Sparse::spmv: the matrix's ordinal and size types must have 4 or 8 bytes");
  return {view.data(), bytes == 8};
}

}  // namespace Impl::Sparse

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
  static_assert(
      Kokkos::SpaceAccessibility<Space, typename decltype(a.values)::memory_space>::accessible &&
          Kokkos::SpaceAccessibility<Space, typename X::memory_space>::accessible &&
          Kokkos::SpaceAccessibility<Space, typename Y::memory_space>::accessible,
      "ReduceX::Sparse::spmv: the execution space cannot access A, x or y");
  static_assert(unsigned{X::rank} - 1 < 2 && unsigned{Y::rank} - 1 < 2,
                "ReduceX::Sparse::spmv: x and y have rank 1 or 2");
  const Own::Matrix<T> matrix{static_cast<std::uint64_t>(a.numRows()),
                              static_cast<std::uint64_t>(a.numCols()),
                              a.graph.entries.extent(0),
                              Own::indices_of(a.graph.row_map),
                              Own::indices_of(a.graph.entries),
                              a.values.data()};
  Own::multiply<Space, T>(space, mode, static_cast<T>(alpha), matrix, Impl::Vectors::of(x),
                          static_cast<T>(beta), Impl::Vectors::of(y));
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
