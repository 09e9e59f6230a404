#pragma once

#include <ReduceX/linalg/blas/Arguments.hpp>

/// Correctly rounded reductions with the arguments of KokkosBlas's. Without a result View they
/// return their value. With one, they write a value for each column, and do not block if a GPU can
/// reach it. Extents that do not match throw std::invalid_argument.
namespace ReduceX::Blas {

/// `sum([instance,] [result,] x)`
template <class... Arguments>
auto sum(const Arguments&... arguments) {
  return Impl::Blas::call<Impl::Blas::Operation::sum>("ReduceX::Blas::sum", Impl::Alone{},
                                                      arguments...);
}

/// `dot([instance,] [result,] x, y)`, with exact products. It conjugates x.
template <class... Arguments>
auto dot(const Arguments&... arguments) {
  return Impl::Blas::call<Impl::Blas::Operation::dot>("ReduceX::Blas::dot", Impl::Alone{},
                                                      arguments...);
}

/// `nrm1([instance,] [result,] x)`. As in BLAS, a complex number counts as |real| + |imaginary|.
template <class... Arguments>
auto nrm1(const Arguments&... arguments) {
  return Impl::Blas::call<Impl::Blas::Operation::nrm1>("ReduceX::Blas::nrm1", Impl::Alone{},
                                                       arguments...);
}

/// `nrm2([instance,] [result,] x)`: the root of the exact sum of squares, rounded once.
template <class... Arguments>
auto nrm2(const Arguments&... arguments) {
  return Impl::Blas::call<Impl::Blas::Operation::nrm2>("ReduceX::Blas::nrm2", Impl::Alone{},
                                                       arguments...);
}

/// `nrm2_squared([instance,] [result,] x)`: the exact sum of squares, rounded once.
template <class... Arguments>
auto nrm2_squared(const Arguments&... arguments) {
  return Impl::Blas::call<Impl::Blas::Operation::nrm2_squared>("ReduceX::Blas::nrm2_squared",
                                                               Impl::Alone{}, arguments...);
}

}  // namespace ReduceX::Blas
