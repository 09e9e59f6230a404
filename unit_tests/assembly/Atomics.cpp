// Kernels in which the compiler can prove that all lanes of a wave add to one cell. CI reads their
// AMD assembly, where it must not have merged those additions.

#include <ReduceX.hpp>

/// Here it does.
__global__ void control(double* cell, double* terms) {
  terms[threadIdx.x] = atomicAdd(cell, terms[threadIdx.x]);
}

template <class T>
void add_to_one_cell(const ReduceX::ExactScatter<T>& scatter, const Kokkos::View<T**>& x,
                     int cell) {
  using Teams = Kokkos::TeamPolicy<>;
  Kokkos::parallel_for(
      1000, KOKKOS_LAMBDA(int i) {
        if (x(0, i) > 0) scatter.access()(cell) += x(0, i);
      });
  Kokkos::parallel_for(
      Teams(9, 64), KOKKOS_LAMBDA(const Teams::member_type& team) {
        const int row = team.league_rank();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 27), [&](int k) {
          scatter.add(row, x(row, k));
          scatter.access()(cell) += Kokkos::Array<T, 3>{x(0, k), x(1, k), x(2, k)};
          scatter.add_cell(cell, scatter, k);
          scatter.access()(cell) -= ReduceX::Superaccumulator<T>(x(k, row));
        });
      });
}

template void add_to_one_cell(const ReduceX::ExactScatter<double>&, const Kokkos::View<double**>&,
                              int);
template void add_to_one_cell(const ReduceX::ExactScatter<float>&, const Kokkos::View<float**>&,
                              int);
