#include <ReduceX.hpp>

#if REDUCEX_VERSION < 100
#error "The version macros do not work."
#endif

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  double sum = 0;
  Kokkos::parallel_reduce(
      3, KOKKOS_LAMBDA(int i, double& term) { term += i == 1 ? 1 : (i - 1) * 1e100; },
      ReduceX::ExactSum<double>(sum));
  return sum == 1 ? 0 : 1;
}
