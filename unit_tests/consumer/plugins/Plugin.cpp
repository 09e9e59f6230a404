#include <ReduceX_Mpi.hpp>

/// Leaves a finalize hook with Kokkos, an attribute with MPI and a function with ReduceX.
/// Returns n.
extern "C" __attribute__((visibility("default"))) double count(int n) {
  using Traits = ReduceX::SpaceTraits<Kokkos::DefaultExecutionSpace>;
  Traits::set_defaults(ReduceX::Occupancy::custom([](int, int, int, std::int64_t) { return 2; }));
  double total = 0;
  Kokkos::parallel_reduce(
      n, KOKKOS_LAMBDA(int, double& sum) { sum += 1; },
      ReduceX::Mpi::ExactSum<double>(total, MPI_COMM_SELF));
  return total;
}
