#pragma once

#include <mpi.h>
#include <cstdint>
#include <exception>
#include <vector>

namespace ReduceX::Impl::Mpi {

/// Replaces a host copy of a scatter's words by their sums over all ranks. Every rank throws if the
/// scatters differ, if any has a `fault`, or if a cell overflows.
void merge_cells(std::vector<std::int64_t>& words, unsigned stride, std::uint64_t largest,
                 const std::exception_ptr& fault, MPI_Comm comm);

}  // namespace ReduceX::Impl::Mpi
