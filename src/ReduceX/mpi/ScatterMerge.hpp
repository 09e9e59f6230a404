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
  /// Takes the packet of their sums over all ranks, and prepares all that storing it needs.
  std::function<void(std::vector<std::uint64_t>& words)> stage;
};

/// Every rank throws if the scatters differ, if a cell overflows, or if any rank fails in any way.
template <class T>
void merge_packets(const RankShare& share, const Packet& packet, const Shape& shape, MPI_Comm comm);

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
  auto& store = scatter.impl_store();
  const auto space = store.home().instance();
  const Impl::ToolsScope tools(Impl::Seen::loop, space, function);
  const Impl::EveryCell all{scatter.size()};

  Words buffer;
  std::size_t used = 0;
  const auto pack = [&] {
    store.check(space, function);
    std::vector<std::uint64_t> words(
        all.count == 0 ? 0 : Impl::pack_cells(store, space, function, all, buffer));
    Kokkos::deep_copy(HostWords(words.data(), words.size()), Words(buffer.data(), words.size()));
    return words;
  };
  const auto stage = [&](std::vector<std::uint64_t>& words) {
    const std::uint64_t wide_sums =
        store.cells().has_levels ? words[Impl::Packet::records_word] : 0;
    store.make_room(wide_sums);
    if (store.wide_cells() * store.cells().components < wide_sums)
      Impl::refuse<std::runtime_error>(
          function, "cannot allocate the wide cells that the ExactScatter's sums need");
    used = words.size();
    if (buffer.size() < used) buffer = Impl::Unseen::zeros<Words>(space, buffer.label(), used);
    Kokkos::deep_copy(Words(buffer.data(), used), HostWords(words.data(), used));
  };
  Impl::Mpi::merge_packets<typename Impl::ComponentsOf<T>::Scalar>(
      {std::ref(pack), std::ref(stage)}, Impl::Packet::of(store.cells(), all.count),
      store.form().shape, comm);
  if (all.count == 0) return;

  store.reset(space, function);
  Impl::unpack_cells(store, space, function, all, buffer.data(), used);
  space.fence();
}

}  // namespace ReduceX::Mpi
