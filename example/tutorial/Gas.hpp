#pragma once

// The model of docs/tutorial.md: particles on a ring, which attract each other through a mesh.
// It uses only + - * /, which every machine rounds alike.

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <string_view>

#include "../Common.hpp"

namespace Tutorial {

constexpr int particles = 2000, cells = 32, steps = 300;
using Array = Kokkos::View<double*>;

/// One rank's share of the particles, and the whole mesh.
struct Gas {
  int first, count;
  bool backwards;
  Array x, v, density;

  /// The particle that a loop takes in its turn `i`.
  KOKKOS_FUNCTION int particle(int i) const { return backwards ? count - 1 - i : i; }
};

/// Gives false, and says why, unless the program's only argument is `backwards`, or it has none.
inline bool check_arguments(int argc, char** argv) {
  if (argc == 1 || (argc == 2 && std::string_view(argv[1]) == "backwards")) return true;
  std::fprintf(stderr, "usage: %s [backwards]\n", argv[0]);
  return false;
}

inline Gas make_gas(bool backwards, int rank = 0, int ranks = 1) {
  const int first = particles * rank / ranks, count = particles * (rank + 1) / ranks - first;
  const Array x("x", count), v("v", count), density("density", cells);
  Kokkos::parallel_for(
      "start", count, KOKKOS_LAMBDA(int p) {
        x(p) = cells * Example::noise(2 * (first + p));
        v(p) = Example::noise(2 * (first + p) + 1) - 0.5;
      });
  return {first, count, backwards, x, v, density};
}

/// Draws each particle towards the denser side, and a thermostat holds the energy near its target.
inline void push(const Gas& gas, double energy) {
  const double scale = 2 / (1 + energy / (0.05 * particles));
  Kokkos::parallel_for(
      "push", gas.count, KOKKOS_LAMBDA(int p) {
        const int left = static_cast<int>(gas.x(p)), right = (left + 1) % cells;
        gas.v(p) = scale * gas.v(p) + (gas.density(right) - gas.density(left)) / particles;
        gas.x(p) += gas.v(p);
        if (gas.x(p) < 0) gas.x(p) += cells;
        if (gas.x(p) >= cells) gas.x(p) -= cells;
      });
}

inline void print_first_particle(const Gas& gas) {
  double x = 0;
  Kokkos::deep_copy(x, Kokkos::subview(gas.x, 0));
  std::printf("Particle 0 ends at %.17g.\n", x);
}

}  // namespace Tutorial
