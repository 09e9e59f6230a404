#pragma once

#include <mpi.h>
#include <ReduceX/algorithm/scatter/ExactScatter.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <cstdint>
#include <exception>
#include <functional>
#include <vector>

namespace ReduceX::Impl::Mpi {

/// One rank's side of a merge. Either function may throw anything.
struct RankShare {
  /// Gives a packet of all the scatter's cells.
  std::function<std::vector<std::uint64_t>()> pack;
  /// Replaces them by a packet's.
  std::function<void(std::vector<std::uint64_t>& words)> store;
};

/// Every rank throws if the scatters differ, if a cell overflows, or if any rank fails in any way.
template <class T>
void merge_packets(const RankShare& share, Packet<T> packet, const Shape& shape, MPI_Comm comm);

}  // namespace ReduceX::Impl::Mpi

namespace ReduceX::Mpi {

/// Replaces each cell by its sum over all ranks, whose scatters have the same cells.
/// It waits for all instances. If it throws, it does on every rank, and the cells are unchanged.
template <class T, class Space>
// NOLINTNEXTLINE(performance-unnecessary-value-param): so that any value category comes here.
void allreduce(ExactScatter<T, Space> scatter, MPI_Comm comm) {
  using Words = Kokkos::View<std::uint64_t*, typename Space::memory_space>;
  using HostWords = Kokkos::View<std::uint64_t*, Kokkos::HostSpace>;
  const char* const function = "ReduceX::Mpi::allreduce";
  Impl::require_kokkos(function);
  Kokkos::fence();
  auto& store = scatter.impl_store();
  const auto space = store.home().instance();
  const Impl::ToolsScope tools(Impl::Seen::loop, space, function);
  const Impl::EveryCell all{scatter.size()};

  Words buffer;
  const auto pack = [&] {
    std::vector<std::uint64_t> words(
        scatter.is_allocated() ? Impl::pack_cells(store, space, function, all, buffer) : 0);
    Kokkos::deep_copy(HostWords(words.data(), words.size()), Words(buffer.data(), words.size()));
    return words;
  };
  const auto replace = [&](std::vector<std::uint64_t>& words) {
    if (buffer.size() < words.size())
      buffer = Impl::Unseen::zeros<Words>(space, buffer.label(), words.size());
    Kokkos::deep_copy(Words(buffer.data(), words.size()), HostWords(words.data(), words.size()));
    store.reset(space, function);
    Impl::carry_cells<false>(store.cells(), space, all, buffer.data(), buffer.size());
    store.check(space, function);
  };
  using Parts = Impl::ComponentsOf<T>;
  Impl::Mpi::merge_packets<typename Parts::Scalar>(
      {std::ref(pack), std::ref(replace)}, {nullptr, 0, all.count * Parts::count, Parts::count},
      store.form().shape, comm);
}

}  // namespace ReduceX::Mpi
