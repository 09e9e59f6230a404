#pragma once

// Reductions along axes that are shared out among ranks. Each is a collective that takes a
// communicator last, and all ranks have the results on return.

#include <ReduceX/linalg/axes/ReduceAxes.hpp>
#include <ReduceX/linalg/axes/SumAxes.hpp>
#include <ReduceX/linalg/blas/Columns.hpp>
#include <ReduceX/linalg/blas/Gemv.hpp>
#include <ReduceX/mpi/Merge.hpp>

namespace ReduceX::Mpi {

template <class Space, class In, class Reduced, class Out>
void sum_axes(const Space& space, const In& in, Reduced axes, const Out& out, MPI_Comm comm) {
  const char* const function = "ReduceX::Mpi::sum_axes";
  Impl::require_kokkos(function);
  Impl::Along::sum_view(function, Impl::Mpi::Ranks{function, comm, true}, space, in, axes, out);
}
template <class In, class Reduced, class Out>
void sum_axes(const In& in, Reduced axes, const Out& out, MPI_Comm comm) {
  Impl::require_kokkos("ReduceX::Mpi::sum_axes");
  Mpi::sum_axes(typename In::execution_space(), in, axes, out, comm);
}

template <class Reducer, class... Arguments>
void reduce_axes(const Arguments&... arguments) {
  const char* const function = "ReduceX::Mpi::reduce_axes";
  Impl::Mpi::with_ranks(
      function, true,
      [&](const auto&... all) { Impl::Along::ReduceAxes<Reducer>::call(function, all...); },
      arguments...);
}

/// Only for "T". The rows of A and x are spread over the ranks, and each has all of y.
template <class Space, class Alpha, class A, class X, class Beta, class Y>
void gemv(const Space& space, const char trans[], const Alpha& alpha, const A& a, const X& x,
          const Beta& beta, const Y& y, MPI_Comm comm) {
  namespace Own = Impl::Blas;
  using Impl::Vectors;
  using T = decltype(Own::check_gemv<Space, A, X, Y>());
  using Memory = typename Space::memory_space;
  const char* const function = "ReduceX::Mpi::gemv";
  Impl::require_kokkos(function);
  if (!Impl::is_transposed(function, trans, /*is_dense=*/true))
    Impl::refuse(function, "the mode must be T; for N, each rank calls Blas::gemv on its own rows");
  const Vectors columns =
      Own::gemv_columns(function, trans, Vectors::of(a), Vectors::of(x), Vectors::of(y));
  const Impl::ToolsScope tools(Impl::Seen::reduction, space, function);

  const std::size_t count = y.size();
  const auto sums = Impl::Unseen::zeros<Kokkos::View<T*, Memory>>(space, "ReduceX::results", count);
  Own::sum_columns<Memory>(function, space, Own::gemv_terms<T>(columns, Vectors::of(x)), columns,
                           {sums.data(), sizeof(T), count}, Impl::Mpi::Ranks{function, comm, true});
  Own::scale_into<Space, T>(space, {static_cast<T>(alpha), static_cast<T>(beta)}, sums.data(),
                            Vectors::of(y));
  space.fence();
}
template <class Alpha, class A, class X, class Beta, class Y>
void gemv(const char trans[], const Alpha& alpha, const A& a, const X& x, const Beta& beta,
          const Y& y, MPI_Comm comm) {
  Impl::require_kokkos("ReduceX::Mpi::gemv");
  Mpi::gemv(typename A::execution_space(), trans, alpha, a, x, beta, y, comm);
}

}  // namespace ReduceX::Mpi
