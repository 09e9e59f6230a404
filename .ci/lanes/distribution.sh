# shellcheck shell=bash
# The README's test command with every optional part, on the distribution's Kokkos 3.4.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

provide "${solver_needs[@]}" "${benchmark_needs[@]}" "$plots_need" ninja-build:ninja
REDUCEX_CMAKE_FLAGS=$(echo -DReduceX_ENABLE_{WERROR,MPI,SPARSE,BENCHMARKS}=ON) scripts/test
[[ ! -s $build/left-out.txt ]] || fail "This lane must leave no part out."
