#pragma once

#include "Data.hpp"

namespace Perf {

/// A shaken cubic lattice with periodic neighbour lists, for Lennard-Jones kernels.
template <class Space>
struct Atoms {
  using Triples = Kokkos::View<double* [3], Kokkos::LayoutRight, typename Space::memory_space>;
  static constexpr int neighbours = 80;

  int count;
  Triples position;
  Kokkos::View<int**, typename Space::memory_space> near;

  explicit Atoms(int edge)
      : count(edge * edge * edge), position("position", count), near("near", count, neighbours) {
    const auto host_position = Kokkos::create_mirror_view(position);
    const auto host_near = Kokkos::create_mirror_view(near);
    std::mt19937_64 random(3);
    std::uniform_real_distribution<double> shake(0, 0.2);
    for (int i = 0; i < count; ++i) {
      const int cell[] = {i % edge, i / edge % edge, i / edge / edge};
      for (int d = 0; d < 3; ++d) host_position(i, d) = 1.06 * cell[d] + shake(random);
      for (int s = 0, k = 0; s < 125; ++s) {
        const int step[] = {s % 5 - 2, s / 5 % 5 - 2, s / 25 - 2};
        const auto along = [&](int d) { return (cell[d] + step[d] + edge) % edge; };
        const int square = step[0] * step[0] + step[1] * step[1] + step[2] * step[2];
        if (square != 0 && square <= 6)
          host_near(i, k++) = along(0) + edge * (along(1) + edge * along(2));
      }
    }
    Kokkos::deep_copy(position, host_position);
    Kokkos::deep_copy(near, host_near);
  }

  /// Calls `visit(energy, fx, fy, fz)` for each neighbour of atom i within the cutoff.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_pairs(int i, const Visit& visit) const {
    for_first(neighbours, i, [&](int /*j*/, double energy, double fx, double fy, double fz) {
      visit(energy, fx, fy, fz);
    });
  }

  /// The same for some of them, with the neighbour as first argument. Half of them are a half list.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_first(int some, int i, const Visit& visit) const {
    const double x = position(i, 0), y = position(i, 1), z = position(i, 2);
    for (int k = 0; k < some; ++k) {
      const int j = near(i, k);
      const double dx = x - position(j, 0), dy = y - position(j, 1), dz = z - position(j, 2);
      const double square = dx * dx + dy * dy + dz * dz;
      if (square > 6.25) continue;
      const double inverse = 1 / square, sixth = inverse * inverse * inverse;
      const double force = sixth * (48 * sixth - 24) * inverse;
      visit(j, 4 * sixth * (sixth - 1), dx * force, dy * force, dz * force);
    }
  }
};

}  // namespace Perf
