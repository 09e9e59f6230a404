#include <ReduceX.hpp>
#include <cstdio>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  double sum = 0;
  Kokkos::parallel_reduce(
      3, KOKKOS_LAMBDA(int i, double& term) { term += i == 1 ? 1 : (i - 1) * 1e100; },
      ReduceX::ExactSum<double>(sum));
  std::printf("-1e100 + 1 + 1e100 = %g\n", sum);
}
