// ReduceX::Mpi, on any number of ranks.

#include <ReduceX_Mpi.hpp>

#include "Check.hpp"

namespace Released {

namespace Mpi = ReduceX::Mpi;
using Sum = ReduceX::Superaccumulator<double>;
using Products = ReduceX::ProductAccumulator<double>;

/// Each rank takes a part of the terms that does not cancel by itself.
void reducers(int rank, int ranks, MPI_Comm comm) {
  const Range own(rank == 0 ? 0 : 3 * rank + 2, rank == ranks - 1 ? term_count : 3 * rank + 5);
  const auto add = KOKKOS_LAMBDA(int i, double& part) { part += term(i); };
  double sum = 0;
  Kokkos::parallel_reduce(own, add, Mpi::ExactSum<double>(sum, comm));
  CHECK(sum == term_sum);
  const Kokkos::View<double, Memory> cell("cell");
  Kokkos::parallel_reduce(own, add, Mpi::ExactSum<double, Memory>(cell, comm));
  CHECK(holds(cell, {term_sum}));
  Sum unrounded;
  Kokkos::parallel_reduce(own, add, Mpi::ExactSum<double>(unrounded, comm));
  CHECK(unrounded.round() == term_sum);
  double pair[2] = {};
  Kokkos::parallel_reduce(
      own, KOKKOS_LAMBDA(int i, double* parts) { parts[1] += term(i); },
      Mpi::ExactSum<double[]>(pair, 2, comm));
  CHECK(pair[0] == 0 && pair[1] == term_sum);

  const ReduceX::ExactScatter<double> scatter("scatter", 1);
  Kokkos::parallel_for(own, KOKKOS_LAMBDA(int i) { scatter.add(0, term(i)); });
  Mpi::allreduce(scatter, comm);
  const Kokkos::View<double*, Memory> cells("cells", 1);
  scatter.round_into(cells);
  CHECK(holds(cells, {term_sum}));
}

void accumulators(int ranks, MPI_Comm comm) {
  Sum sum;
  Products products[2];
  sum += 1;
  products[1].add_product(2, 3);
  Mpi::allreduce(sum, comm);
  Mpi::allreduce(products, 2, comm);
  MPI_Request requests[] = {Mpi::iallreduce(sum, comm), Mpi::iallreduce(products, 2, comm)};
  CHECK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE) == MPI_SUCCESS);
  CHECK(sum.round() == ranks * ranks && products[1].round() == 6 * ranks * ranks);

  Sum total;
  CHECK(MPI_Allreduce(&sum, &total, 1, Mpi::datatype<Sum>(), Mpi::operation<Sum>(), comm) ==
        MPI_SUCCESS);
  CHECK(total.round() == ranks * ranks * ranks);
}

void blas(int rank, int ranks, MPI_Comm comm) {
  const auto x = to_view<double>({rank == 0 ? 3.0 : 0.0, rank == ranks - 1 ? -4.0 : 0.0});
  CHECK(Mpi::sum(x, comm) == -1 && Mpi::dot(x, x, comm) == 25);
  CHECK(Mpi::nrm1(x, comm) == 7 && Mpi::nrm2(Space(), x, comm) == 5);
  const Kokkos::View<double, Memory> cell("cell");
  Mpi::dot(Space(), cell, x, x, comm);
  CHECK(holds(cell, {25}));
  CHECK(ranks > 1 || Mpi::fingerprint(x, 0, comm) == ReduceX::fingerprint(x));
}

}  // namespace Released

int main(int argc, char** argv) {
  using namespace Released;
  MPI_Init(&argc, &argv);
  {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    int rank = 0, ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    reducers(rank, ranks, MPI_COMM_WORLD);
    accumulators(ranks, MPI_COMM_WORLD);
    blas(rank, ranks, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return failures == 0 ? 0 : 1;
}
