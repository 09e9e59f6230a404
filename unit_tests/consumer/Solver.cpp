#include <Kokkos_Core.hpp>

// Old codes have these before their other includes. nvcc's own headers do not survive them.
#ifndef __CUDACC__
using namespace Kokkos;
using namespace std;
#endif

#include "Solver.hpp"

bool solver_parts_are_exact(const Kokkos::View<double*>& x) {
  const Kokkos::View<double*> ones("ones", 3);
  Kokkos::deep_copy(ones, 1);
  ReduceX::Superaccumulator<double> sum;
  sum += ReduceX::Blas::dot(x, ones);
  bool exact = ReduceX::load_accumulator<decltype(sum)>(save_accumulator(sum)).round() == 1;
#ifdef WITH_Mpi
  MPI_Init(nullptr, nullptr);
  exact = ReduceX::Mpi::dot(x, ones, MPI_COMM_SELF) == 1 && exact;
  MPI_Finalize();
#endif
#ifdef WITH_Sparse
  const Kokkos::View<int*> offsets("offsets", 2), columns("columns", 3);
  Kokkos::parallel_for(
      3, KOKKOS_LAMBDA(int i) {
        columns(i) = i;
        if (i == 1) offsets(i) = 3;
      });
  const KokkosSparse::CrsMatrix<double, int, Kokkos::View<int*>::device_type, void, int> a(
      "row", 1, 3, 3, ones, offsets, columns);
  const Kokkos::View<double*> y("y", 1);
  ReduceX::Sparse::spmv("N", 1.0, a, x, 0.0, y);
  exact = ReduceX::Blas::sum(y) == 1 && exact;
#endif
  return exact;
}
