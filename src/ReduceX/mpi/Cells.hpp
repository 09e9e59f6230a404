#pragma once

#include <mpi.h>
#include <array>
#include <cstdint>
#include <exception>
#include <vector>

namespace ReduceX::Impl::Mpi {

/// What the ranks' scatters must have alike.
struct CellForm {
  std::uint64_t stride, largest;
  std::array<std::uint64_t, 8> extents;
};

/// Replaces a host copy of a scatter's words by their sums over all ranks. Every rank throws if the
/// scatters differ, if any has a `fault`, or if a cell overflows.
void merge_cells(std::vector<std::int64_t>& words, const CellForm& form,
                 const std::exception_ptr& fault, MPI_Comm comm);

}  // namespace ReduceX::Impl::Mpi
