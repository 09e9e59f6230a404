#pragma once

#include <ReduceX/kokkos/Lifetime.hpp>
#include <ReduceX/linalg/Scaled.hpp>
#include <ReduceX/linalg/blas/Terms.hpp>

namespace ReduceX {
namespace Impl::Blas {

/// Checks the extents, and gives the matrix whose columns are multiplied with x.
Vectors gemv_columns(const char* function, const char* trans, Vectors a, const Vectors& x,
                     const Vectors& y);

/// y = beta * y + alpha * columns' * x. Compiled in the library for each execution space.
template <class Space, class T>
void multiply_columns(const char* function, const Space& space, Scaled<T> scaled,
                      const Vectors& columns, const Vectors& x, const Vectors& y);

/// y = beta * y + alpha * sums. Compiled likewise.
template <class Space, class T>
void scale_into(const Space& space, Scaled<T> scaled, const T* sums, const Vectors& y);

template <class T>
ColumnTerms<Operation::dot, T, 1, T, T> gemv_terms(const Vectors& a, const Vectors& x) {
  return {Columns<T>::of(a), Columns<T>::of(x)};
}

/// Gives the type of the numbers.
template <class Space, class A, class X, class Y>
auto check_gemv() {
  static_assert(
      Kokkos::is_view<A>::value && Kokkos::is_view<X>::value && Kokkos::is_view<Y>::value,
      "ReduceX::Blas::gemv takes ([instance,] trans, alpha, A, x, beta, y), with Kokkos::Views");
  using T = typename A::non_const_value_type;
  static_assert(unsigned{A::rank} == 2 && unsigned{X::rank} == 1 && unsigned{Y::rank} == 1,
                "ReduceX::Blas::gemv: A has rank 2, and x and y have rank 1");
  static_assert(is_ieee_scalar<T> && std::is_same_v<typename X::non_const_value_type, T> &&
                    std::is_same_v<typename Y::value_type, T>,
                "ReduceX::Blas::gemv: A, x and y must all hold float, or all double, and y must "
                "not be const");
  static_assert(reaches_all<Space, A, X, Y>,
                "ReduceX::Blas::gemv: the execution space cannot access A, x or y");
  return T{};
}

}  // namespace Impl::Blas

namespace Blas {

/// y = beta * y + alpha * op(A) * x, as `KokkosBlas::gemv`, with each sum of products correctly
/// rounded. It does not block on a GPU. Throws std::invalid_argument for an unknown `trans`, for
/// extents that do not match, or if y overlaps A or x.
template <class Space, class Alpha, class A, class X, class Beta, class Y>
void gemv(const Space& space, const char trans[], const Alpha& alpha, const A& a, const X& x,
          const Beta& beta, const Y& y) {
  using T = decltype(Impl::Blas::check_gemv<Space, A, X, Y>());
  const char* const function = "ReduceX::Blas::gemv";
  Impl::require_kokkos(function);
  const Impl::Vectors in = Impl::Vectors::of(x), out = Impl::Vectors::of(y);
  const Impl::Vectors columns =
      Impl::Blas::gemv_columns(function, trans, Impl::Vectors::of(a), in, out);
  const Impl::ToolsScope tools(Impl::Seen::reduction, space, function);
  Impl::Blas::multiply_columns<Space, T>(
      function, space, {static_cast<T>(alpha), static_cast<T>(beta)}, columns, in, out);
}

/// The same on the matrix's execution space.
template <class Alpha, class A, class X, class Beta, class Y>
void gemv(const char trans[], const Alpha& alpha, const A& a, const X& x, const Beta& beta,
          const Y& y) {
  Impl::require_kokkos("ReduceX::Blas::gemv");
  Blas::gemv(typename A::execution_space(), trans, alpha, a, x, beta, y);
}

}  // namespace Blas
}  // namespace ReduceX
