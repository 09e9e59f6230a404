#pragma once

// A periodic Lennard-Jones crystal. Its atoms are numbered plane by plane along x, and stay near
// their sites. So a range of numbers is a slab, and an atom's neighbours have nearby numbers.

#include "../Common.hpp"

namespace Md {

using Triples = Kokkos::View<double* [3]>;
using Range = Kokkos::RangePolicy<>;

constexpr int planes = 16, side = 6;  // A plane of this face-centred lattice has 2 * side^2 atoms.
constexpr int per_plane = 2 * side * side, atoms = planes * per_plane;
constexpr double spacing = 1.6, cutoff = 2.5, listed = 2.8;
/// An atom lists the neighbours among so many atoms after it, so each pair is in one list.
constexpr int reach = 6 * per_plane;

KOKKOS_INLINE_FUNCTION double box(int d) { return spacing * (d == 0 ? planes / 2 : side); }
KOKKOS_INLINE_FUNCTION int cells_along(int d) { return static_cast<int>(box(d) / listed); }
KOKKOS_INLINE_FUNCTION int steps_from(int i, int j) { return (j - i + atoms) % atoms; }

/// Every rank has room for all atoms, and keeps its own and the `reach` after them up to date.
struct Crystal {
  static constexpr int most_in_cell = 64, most_near = 96, nobody = atoms;

  int first, end;  ///< This rank's atoms.
  Triples position{"position", atoms}, velocity{"velocity", atoms}, force{"force", atoms};
  Kokkos::View<int****> members{"cell members", std::size_t(cells_along(0)),
                                std::size_t(cells_along(1)), std::size_t(cells_along(2)),
                                most_in_cell};
  Kokkos::View<int**> near{"neighbours", atoms, most_near + 1};

  KOKKOS_FUNCTION void place(int i) const {
    const int plane = i / per_plane, row = i % per_plane / side;
    const int site[] = {plane, row, 2 * (i % side) + (plane + row) % 2};
    for (int d = 0; d < 3; ++d) {
      position(i, d) = (site[d] + 0.5) * spacing / 2;
      velocity(i, d) = (i % 2 == 0 ? 3 : -3) * (Example::noise(3 * (i / 2) + d) - 0.5);
    }
  }

  KOKKOS_FUNCTION int cell_of(int i, int d, int offset = 0) const {
    const auto cell = static_cast<int>((position(i, d) / box(d) + 1) * cells_along(d));
    return (cell + offset) % cells_along(d);
  }

  /// Each place keeps the least atom that comes, and passes on the other. So a cell ends up sorted,
  /// whatever the order of the threads.
  KOKKOS_FUNCTION void enter_cell(int i) const {
    const int x = cell_of(i, 0), y = cell_of(i, 1), z = cell_of(i, 2);
    for (int k = 0; i != nobody; ++k) {
      if (k + 1 == most_in_cell) Kokkos::abort("md: a cell is too full");
      const int old = Kokkos::atomic_fetch_min(&members(x, y, z, k), i);
      i = old > i ? old : i;
    }
  }

  /// Sets `apart` to the shortest vector from j to i, and returns its square.
  KOKKOS_FUNCTION double separation(int i, int j, double (&apart)[3]) const {
    for (int d = 0; d < 3; ++d) {
      apart[d] = position(i, d) - position(j, d);
      apart[d] += apart[d] > box(d) / 2 ? -box(d) : apart[d] < -box(d) / 2 ? box(d) : 0;
    }
    return apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
  }

  KOKKOS_FUNCTION void list_neighbours(int i) const {
    int count = 0;
    for (int s = 0; s < 27; ++s) {
      const int x = cell_of(i, 0, s % 3 - 1), y = cell_of(i, 1, s / 3 % 3 - 1),
                z = cell_of(i, 2, s / 9 - 1);
      for (int k = 0; members(x, y, z, k) != nobody; ++k) {
        const int j = members(x, y, z, k);
        double apart[3];
        if (j == i || steps_from(i, j) > reach || separation(i, j, apart) > listed * listed)
          continue;
        if (count == most_near) Kokkos::abort("md: an atom has too many neighbours");
        near(i, count++) = j;
      }
    }
    near(i, count) = nobody;
  }

  /// Calls `visit(j, energy, force on i)` for each pair that atom i has listed.
  template <class Visit>
  KOKKOS_FUNCTION void for_pairs(int i, const Visit& visit) const {
    for (int k = 0; near(i, k) != nobody; ++k) {
      double apart[3];
      const double square = separation(i, near(i, k), apart);
      if (square > cutoff * cutoff) continue;
      const double inverse = 1 / square, sixth = inverse * inverse * inverse;
      for (double& part : apart) part *= sixth * (48 * sixth - 24) * inverse;
      constexpr double at_cutoff = 1 / (cutoff * cutoff * cutoff * cutoff * cutoff * cutoff);
      visit(near(i, k), 4 * (sixth * (sixth - 1) - at_cutoff * (at_cutoff - 1)), apart);
    }
  }
};

inline void rebuild_lists(const Crystal& crystal) {
  Kokkos::deep_copy(crystal.members, int{Crystal::nobody});
  Kokkos::parallel_for(
      "cell lists", Range(crystal.first, std::min(crystal.end + reach, crystal.first + atoms)),
      KOKKOS_LAMBDA(int i) { crystal.enter_cell(i % atoms); });
  Kokkos::parallel_for(
      "neighbour lists", Range(crystal.first, crystal.end),
      KOKKOS_LAMBDA(int i) { crystal.list_neighbours(i); });
}

}  // namespace Md
