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

template <Blas::Operation Op, class Arguments, std::size_t... I>
auto call_with(const char* function, const Arguments& all, std::index_sequence<I...> /*but_last*/) {
  const auto& comm = std::get<sizeof...(I)>(all);
  static_assert(std::is_convertible_v<decltype(comm), MPI_Comm>,
                "ReduceX::Mpi: the last argument is the communicator");
  return Blas::call<Op>(function, Ranks(comm), std::get<I>(all)...);
}

template <Blas::Operation Op, class First, class... Rest>
auto call(const char* function, const First& first, const Rest&... rest) {
  return Mpi::call_with<Op>(function, std::tie(first, rest...), std::index_sequence_for<Rest...>{});
}

}  // namespace Impl::Mpi

namespace Mpi {

/// Built as `ReduceX::ExactSum` is, with a communicator last. The reduction is a collective: it
/// merges all ranks' sums before it rounds, and the result is ready on every rank on return.
template <class T, class Space = Kokkos::HostSpace>
using ExactSum = ReduceX::ExactSum<T, Impl::Merged<Impl::Mpi::Ranks, Space>>;

// Blas's functions for vectors whose rows are spread over ranks, with a communicator last.

template <class... Arguments>
auto sum(const Arguments&... arguments) {
  return Impl::Mpi::call<Impl::Blas::Operation::sum>("ReduceX::Mpi::sum", arguments...);
}

template <class... Arguments>
auto dot(const Arguments&... arguments) {
  return Impl::Mpi::call<Impl::Blas::Operation::dot>("ReduceX::Mpi::dot", arguments...);
}

template <class... Arguments>
auto nrm1(const Arguments&... arguments) {
  return Impl::Mpi::call<Impl::Blas::Operation::nrm1>("ReduceX::Mpi::nrm1", arguments...);
}

template <class... Arguments>
auto nrm2(const Arguments&... arguments) {
  return Impl::Mpi::call<Impl::Blas::Operation::nrm2>("ReduceX::Mpi::nrm2", arguments...);
}

}  // namespace Mpi
}  // namespace ReduceX
