// Exact.cpp with the particles spread over ranks. Its result is the same for any number of them.

#include <ReduceX_Mpi.hpp>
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
  ReduceX::Mpi::allreduce(scatter, MPI_COMM_WORLD);
  scatter.drain_into(gas.density);

  double energy = 0;
  Kokkos::parallel_reduce(
      "energy", gas.count,
      KOKKOS_LAMBDA(int i, double& sum) {
        const double v = gas.v(gas.particle(i));
        sum += v * v / 2;
      },
      ReduceX::Mpi::ExactSum<double>(energy, MPI_COMM_WORLD));

  push(gas, energy);
}

int run(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (!check_arguments(argc, argv)) return 2;
  int rank = 0, ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const Gas gas = make_gas(argc > 1, rank, ranks);
  const auto scatter = ReduceX::create_scatter_view(gas.density);
  for (int s = 0; s < steps; ++s) step(gas, scatter);
  const std::uint64_t all = ReduceX::Mpi::fingerprint(gas.x, gas.first, MPI_COMM_WORLD);
  if (rank != 0) return 0;
  print_first_particle(gas);
  std::printf("The fingerprint is %016" PRIx64 ".\n", all);
  return 0;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int status = run(argc, argv);
  MPI_Finalize();
  return status;
}
