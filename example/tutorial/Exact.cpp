// Plain.cpp with exact sums. Its result is the same for every order, thread count and device.

#include <ReduceX.hpp>
#include <cinttypes>

#include "Gas.hpp"

using namespace Tutorial;

void step(const Gas& gas, const ReduceX::ExactScatter<double>& scatter) {
  Kokkos::parallel_for(
      "deposit", gas.count, KOKKOS_LAMBDA(int i) {
        const double x = gas.x(gas.particle(i));
        const int left = static_cast<int>(x), right = (left + 1) % cells;
        scatter.access()(left) += left + 1 - x;
        scatter.access()(right) += x - left;
      });
  scatter.drain_into(gas.density);

  double energy = 0;
  Kokkos::parallel_reduce(
      "energy", gas.count,
      KOKKOS_LAMBDA(int i, double& sum) {
        const double v = gas.v(gas.particle(i));
        sum += v * v / 2;
      },
      ReduceX::ExactSum<double>(energy));

  push(gas, energy);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (!check_arguments(argc, argv)) return 2;
  const Gas gas = make_gas(argc > 1);
  const auto scatter = ReduceX::create_scatter_view(gas.density);
  for (int s = 0; s < steps; ++s) step(gas, scatter);
  print_first_particle(gas);
  std::printf("The fingerprint is %016" PRIx64 ".\n", ReduceX::fingerprint(gas.x));
}
