#pragma once

#include <mpi.h>
#include <ReduceX/algorithm/scatter/ExactScatter.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <cstdint>
#include <exception>
#include <functional>
#include <vector>

namespace ReduceX::Impl::Mpi {

/// Replaces a packet of all of a scatter's cells by that of their sums over all ranks. It calls
/// `make_room(wide sums)`, which says whether the pool holds so many. Every rank throws if the
/// scatters differ, if any has a `fault` or no room, or if a cell overflows.
template <class T>
void merge_packets(std::vector<std::uint64_t>& words, const Packet& packet, const Shape& shape,
                   const std::exception_ptr& fault,
                   const std::function<bool(std::uint64_t)>& make_room, MPI_Comm comm);

}  // namespace ReduceX::Impl::Mpi

namespace ReduceX::Mpi {

/// Replaces each cell by its sum over all ranks, whose scatters have the same cells and form.
/// It waits for all instances. If it throws, it does on every rank, and the cells are unchanged.
template <class T, class Space>
// NOLINTNEXTLINE(performance-unnecessary-value-param): so that any value category comes here.
void allreduce(ExactScatter<T, Space> scatter, MPI_Comm comm) {
  using Words = Kokkos::View<std::uint64_t*, typename Space::memory_space>;
  using HostWords = Kokkos::View<std::uint64_t*, Kokkos::HostSpace>;
  const char* const function = "ReduceX::Mpi::allreduce";
  Impl::require_kokkos(function);
  Kokkos::fence();
  const typename Space::execution_space space;
  auto& store = scatter.impl_store();
  const Impl::EveryCell all{scatter.size()};

  Words buffer;
  std::vector<std::uint64_t> words;
  std::exception_ptr fault;
  try {
    store.check(space, function);
    if (all.count != 0) words.resize(Impl::pack_cells(store, space, function, all, buffer));
  } catch (const std::runtime_error&) {
    fault = std::current_exception();
  }
  const auto used = [&] { return Words(buffer.data(), words.size()); };
  Kokkos::deep_copy(HostWords(words.data(), words.size()), used());

  const auto make_room = [&](std::uint64_t wide_sums) {
    store.make_room(wide_sums);
    return store.wide_cells() * store.cells().components >= wide_sums;
  };
  Impl::Mpi::merge_packets<typename Impl::ComponentsOf<T>::Scalar>(
      words, Impl::Packet::of(store.cells(), all.count), store.form().shape, fault, make_room,
      comm);
  if (all.count == 0) return;
  if (buffer.size() < words.size()) buffer = Words(buffer.label(), words.size());
  Kokkos::deep_copy(used(), HostWords(words.data(), words.size()));
  store.reset(space, function);
  Impl::unpack_cells(store, space, function, all, buffer.data(), words.size());
  space.fence();
}

}  // namespace ReduceX::Mpi
