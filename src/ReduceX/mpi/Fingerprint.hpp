#pragma once

#include <ReduceX/algorithm/fingerprint/Fingerprint.hpp>
#include <ReduceX/mpi/Handles.hpp>

namespace ReduceX::Mpi {

/// The fingerprint of an array that is spread over ranks, on every rank. `first` is the global
/// row-major position of this rank's first element. It is a collective.
template <class ExecutionSpace, class View>
std::uint64_t fingerprint(const ExecutionSpace& space, const View& view, std::uint64_t first,
                          MPI_Comm comm) {
  constexpr const char* function = "ReduceX::Mpi::fingerprint";
  const Impl::Mpi::Handles handles = Impl::Mpi::handles_of<std::uint64_t>(function);
  std::uint64_t sum = Impl::Fingerprint::sum_view(function, space, view, first);
  Impl::Mpi::allreduce(function, &sum, 1, handles, comm);
  return sum;
}

template <class View>
std::uint64_t fingerprint(const View& view, std::uint64_t first, MPI_Comm comm) {
  return Mpi::fingerprint(Impl::Fingerprint::default_space<View>("ReduceX::Mpi::fingerprint"), view,
                          first, comm);
}

}  // namespace ReduceX::Mpi
