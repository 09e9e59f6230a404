#pragma once

#include <ReduceX/blas/Arguments.hpp>
#include <ReduceX/exact/MergedSum.hpp>
#include <ReduceX/mpi/Accumulators.hpp>

namespace ReduceX {

namespace Impl::Mpi {

/// The Merge of a communicator.
class Ranks {
 public:
  Ranks(MPI_Comm comm) : m_comm(comm) {}  // NOLINT(*-explicit-*): a reducer is given the former.

  template <class Span>
  void operator()(const char* function, FixedPoint<Span>* lanes, std::size_t count) const {
    using Sum = AccumulatorOf<typename Span::Scalar, Span>;
    static_assert(sizeof(Sum) == sizeof *lanes);
    Mpi::allreduce(function, lanes, count, handles_of<Sum>(function), m_comm);
  }

 private:
  MPI_Comm m_comm;
};

template <class... Arguments>
auto dot(MPI_Comm comm, const Arguments&... arguments) {
  return Blas::call<Blas::Operation::dot>("ReduceX::Mpi::dot", Ranks(comm), arguments...);
}

template <class... Arguments>
auto nrm2(MPI_Comm comm, const Arguments&... arguments) {
  return Blas::call<Blas::Operation::nrm2>("ReduceX::Mpi::nrm2", Ranks(comm), arguments...);
}

}  // namespace Impl::Mpi

namespace Mpi {

/// Built as `ReduceX::ExactSum` is, with a communicator last. The reduction is a collective: it
/// merges all ranks' sums before it rounds, and the result is ready on every rank on return.
template <class T, class Space = Kokkos::HostSpace>
using ExactSum = ReduceX::ExactSum<T, Impl::Merged<Impl::Mpi::Ranks, Space>>;

/// `dot([instance,] [result,] x, y, comm)`: `Blas::dot` of vectors whose rows are spread over
/// ranks.
template <class A, class B>
auto dot(const A& a, const B& b, MPI_Comm comm) {
  return Impl::Mpi::dot(comm, a, b);
}
template <class A, class B, class C>
auto dot(const A& a, const B& b, const C& c, MPI_Comm comm) {
  return Impl::Mpi::dot(comm, a, b, c);
}
template <class A, class B, class C, class D>
auto dot(const A& a, const B& b, const C& c, const D& d, MPI_Comm comm) {
  return Impl::Mpi::dot(comm, a, b, c, d);
}

/// `nrm2([instance,] [result,] x, comm)`: the same for `Blas::nrm2`.
template <class A>
auto nrm2(const A& a, MPI_Comm comm) {
  return Impl::Mpi::nrm2(comm, a);
}
template <class A, class B>
auto nrm2(const A& a, const B& b, MPI_Comm comm) {
  return Impl::Mpi::nrm2(comm, a, b);
}
template <class A, class B, class C>
auto nrm2(const A& a, const B& b, const C& c, MPI_Comm comm) {
  return Impl::Mpi::nrm2(comm, a, b, c);
}

}  // namespace Mpi
}  // namespace ReduceX
