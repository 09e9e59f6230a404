# shellcheck shell=bash
# The README's test command with every optional part, then every program of scripts/run, with the
# distribution's Kokkos 3.4.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

provide "${solver_needs[@]}" "${benchmark_needs[@]}" "$plots_need" ninja-build:ninja
REDUCEX_CMAKE_FLAGS=$(echo -DReduceX_ENABLE_{WERROR,MPI,SPARSE,BENCHMARKS}=ON) scripts/test
[[ ! -s $build/left-out.txt ]] || fail "This lane must leave no part out."

released=unit_tests/released/0.1/scripts.sh
OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self "$released"
# A program that is newer than that release runs with no arguments.
for program in $(scripts/run --help | awk '/^  [a-z]/ { print $1 }'); do
  grep -qw "^scripts/run $program" "$released" || scripts/run "$program"
done
