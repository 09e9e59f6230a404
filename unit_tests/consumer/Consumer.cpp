#include "Solver.hpp"

#if REDUCEX_VERSION < 100 || REDUCEX_VERSION != REDUCEX_VERSION_MAJOR * 10000 +   \
                                                    REDUCEX_VERSION_MINOR * 100 + \
                                                    REDUCEX_VERSION_PATCH
#error "The version macros do not work."
#endif

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<double*> x("x", 3);
  double sum = 0;
  Kokkos::parallel_reduce(
      3, KOKKOS_LAMBDA(int i, double& term) { term += x(i) = i == 1 ? 1 : (i - 1) * 1e100; },
      ReduceX::ExactSum<double>(sum));
  return sum == 1 && solver_parts_are_exact(x) ? 0 : 1;
}
