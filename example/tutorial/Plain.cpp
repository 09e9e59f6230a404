// The simulation of docs/tutorial.md with Kokkos alone. Its result depends on the order of its
// sums.

#include "Gas.hpp"

using namespace Tutorial;

void step(const Gas& gas) {
  Kokkos::deep_copy(gas.density, 0);
  Kokkos::parallel_for(
      "deposit", gas.count, KOKKOS_LAMBDA(int i) {
        const double x = gas.x(gas.particle(i));
        const int left = static_cast<int>(x), right = (left + 1) % cells;
        Kokkos::atomic_add(&gas.density(left), left + 1 - x);
        Kokkos::atomic_add(&gas.density(right), x - left);
      });

  double energy = 0;
  Kokkos::parallel_reduce(
      "energy", gas.count,
      KOKKOS_LAMBDA(int i, double& sum) {
        const double v = gas.v(gas.particle(i));
        sum += v * v / 2;
      },
      Kokkos::Sum<double>(energy));

  push(gas, energy);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (!check_arguments(argc, argv)) return 2;
  const Gas gas = make_gas(argc > 1);
  for (int s = 0; s < steps; ++s) step(gas);
  print_first_particle(gas);
}
