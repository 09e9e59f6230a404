#pragma once

// What crosses between the ranks' slabs. Without MPI there is one slab, and nothing does.

#include <vector>

#include "../Ranks.hpp"
#include "Crystal.hpp"

namespace Md {

using Atoms = Kokkos::View<int*>;

/// With two other ranks: `ghosts` are atoms of the one `ahead` that this rank's pairs reach, and
/// `lent` are this rank's atoms that the pairs of the one `behind` reach.
struct Link {
  int ahead, behind;
  Atoms ghosts, lent;
};

struct Slabs : Example::Ranks {
  std::vector<Link> links;

  Slabs() {
    // A thin slab's pairs reach through several others.
    for (int shift = 1; shift < ranks; ++shift) {
      const int ahead = (rank + shift) % ranks, behind = (rank + ranks - shift) % ranks;
      links.push_back({ahead, behind, reached(rank, ahead), reached(behind, rank)});
    }
  }

  int first_of(int some_rank) const { return atoms * some_rank / ranks; }

  /// Sends a View to one rank, and returns what another has sent, by way of the host.
  template <class View>
  static View swap(const View& out, [[maybe_unused]] int to, [[maybe_unused]] int from) {
#ifdef EXAMPLE_HAS_MPI
    using Value = typename View::value_type;
    const auto sent = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), out);
    int counts[] = {sent.extent_int(0), 0};
    MPI_Sendrecv(counts, 1, MPI_INT, to, 0, counts + 1, 1, MPI_INT, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    const View in(out.label(), std::size_t(counts[1]));
    const auto received = Kokkos::create_mirror_view(in);
    MPI_Sendrecv(sent.data(), counts[0] * int{sizeof(Value)}, MPI_BYTE, to, 0, received.data(),
                 counts[1] * int{sizeof(Value)}, MPI_BYTE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    Kokkos::deep_copy(in, received);
    return in;
#else
    return out;
#endif
  }

  /// Sends the rows `out` of a View, and stores or adds the rows that come as rows `in`.
  static void swap_rows(const Triples& rows, const Atoms& out, int to, const Atoms& in, int from,
                        bool add) {
    const Kokkos::View<double*> sent("rows", 3 * out.size());
    Kokkos::parallel_for(
        "gather rows", sent.size(), KOKKOS_LAMBDA(int k) { sent(k) = rows(out(k / 3), k % 3); });
    const auto received = swap(sent, to, from);
    Kokkos::parallel_for(
        "store rows", received.size(), KOKKOS_LAMBDA(int k) {
          double& value = rows(in(k / 3), k % 3);
          value = add ? value + received(k) : received(k);
        });
  }

 private:
  /// The atoms of `owner` that the pairs of `user` can reach.
  Atoms reached(int user, int owner) const {
    std::vector<int> found;
    for (int j = first_of(owner); j < first_of(owner + 1); ++j) {
      if (steps_from(first_of(user + 1), j) < reach) found.push_back(j);
    }
    const Atoms list("shared atoms", found.size());
    Kokkos::deep_copy(list, Kokkos::View<int*, Kokkos::HostSpace>(found.data(), found.size()));
    return list;
  }
};

}  // namespace Md
