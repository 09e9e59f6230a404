#pragma once

#include <mpi.h>
#include <ReduceX/algorithm/scatter/ExactScatter.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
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

namespace ReduceX::Mpi {

/// Replaces each cell by its sum over all ranks, whose scatters have the same cells and form.
/// It waits for all instances. If it throws, it does on every rank, and the cells are unchanged.
template <class T, class Space>
// NOLINTNEXTLINE(performance-unnecessary-value-param): so that any value category comes here.
void allreduce(ExactScatter<T, Space> scatter, MPI_Comm comm) {
  const char* const function = "ReduceX::Mpi::allreduce";
  Impl::require_kokkos(function);
  Kokkos::fence();
  std::exception_ptr fault;
  try {
    scatter.impl_check(function);
  } catch (const std::runtime_error&) {
    fault = std::current_exception();
  }

  const Impl::Cells<T>& cells = scatter.impl_cells();
  std::vector<std::int64_t> copy(cells.count * cells.stride);
  const Kokkos::View<std::int64_t*, Kokkos::HostSpace> on_host(copy.data(), copy.size());
  const Kokkos::View<std::int64_t*, typename Space::memory_space> words(cells.words, copy.size());
  Kokkos::deep_copy(on_host, words);
  Impl::Mpi::CellForm form{cells.stride, cells.largest, {}};
  static_assert(std::tuple_size_v<decltype(form.extents)> == Impl::Shape::max_rank);
  std::copy_n(scatter.impl_shape().extent, scatter.impl_shape().rank, form.extents.begin());
  Impl::Mpi::merge_cells(copy, form, fault, comm);
  Kokkos::deep_copy(words, on_host);
}

}  // namespace ReduceX::Mpi
