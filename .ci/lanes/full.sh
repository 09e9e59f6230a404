# shellcheck shell=bash
# The tests, the examples and the soak on several threads: Kokkos 5.2 with OpenMP, optimised, as C++20.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages "${flags_need%%:*}"
configure_host full kokkos5 -DReduceX_ENABLE_EXAMPLES=ON -DReduceX_ENABLE_MPI=ON -DReduceX_ENABLE_BENCHMARKS=ON
# The stand-in for a GPU, the sweep and the benchmarks do not depend on OpenMP.
cmake --build "$work/full" --target unit_tests lifetime_test late_finalize_test mpi_tests misuse trace_subject \
  trace_algorithms example/all soak -- --quiet
OMP_NUM_THREADS=2 ctest --test-dir "$work/full" --output-on-failure --no-tests=error \
  --exclude-regex '^(stand_in|autotune_env|sweep|benchmarks|trace_cost|docs)'
