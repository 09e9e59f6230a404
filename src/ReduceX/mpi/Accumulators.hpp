#pragma once

#include <ReduceX/mpi/Handles.hpp>
#include <ReduceX/reducer/ProductAccumulator.hpp>

namespace ReduceX {

namespace Impl::Mpi {

template <class Sum>
Handles accumulator_handles(const char* function) {
  static_assert(is_accumulator<Sum>,
                "ReduceX::Mpi takes a Superaccumulator or a ProductAccumulator that is not const; "
                "for an array, give a pointer to the first and a count");
  return handles_of<Sum>(function);
}

}  // namespace Impl::Mpi

namespace Mpi {

/// The datatype of an accumulator, for any MPI call between ranks that run the same ReduceX on the
/// same kind of processor. Do not free it.
template <class Sum>
MPI_Datatype datatype() {
  return Impl::Mpi::accumulator_handles<Sum>("ReduceX::Mpi::datatype").datatype;
}

/// The commutative operation that adds values of `datatype<Sum>()` exactly. Do not free it.
template <class Sum>
MPI_Op operation() {
  return Impl::Mpi::accumulator_handles<Sum>("ReduceX::Mpi::operation").operation;
}

/// Replaces `count` accumulators in host memory by their sums over all ranks, in one collective.
template <class Sum>
void allreduce(Sum* sums, std::size_t count, MPI_Comm comm) {
  const char* const function = "ReduceX::Mpi::allreduce";
  Impl::Mpi::allreduce(function, sums, count, Impl::Mpi::accumulator_handles<Sum>(function), comm);
}

template <class Sum>
void allreduce(Sum& sum, MPI_Comm comm) {
  Mpi::allreduce(&sum, 1, comm);
}

/// Starts the same. The accumulators must be left alone until the request completes.
template <class Sum>
[[nodiscard]] MPI_Request iallreduce(Sum* sums, std::size_t count, MPI_Comm comm) {
  const char* const function = "ReduceX::Mpi::iallreduce";
  MPI_Request request = MPI_REQUEST_NULL;
  Impl::Mpi::allreduce(function, sums, count, Impl::Mpi::accumulator_handles<Sum>(function), comm,
                       &request);
  return request;
}

template <class Sum>
[[nodiscard]] MPI_Request iallreduce(Sum& sum, MPI_Comm comm) {
  return Mpi::iallreduce(&sum, 1, comm);
}

}  // namespace Mpi
}  // namespace ReduceX
