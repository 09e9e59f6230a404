# shellcheck shell=bash
# What users of the last release have: programs that follow its manual, and the files that they stored.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

released=unit_tests/released
(cd unit_tests && sha256sum --check --quiet released/stored.sha256) ||
  fail "These files stand for what users have stored. Restore them, and change the library instead."

provide "${solver_needs[@]}" "${benchmark_needs[@]}" ninja-build:ninja
configure -DReduceX_ENABLE_{MPI,SPARSE,BENCHMARKS}=ON
cmake --build "$build" --target reducex_mpi reducex_trace reducex-compare sweep > /dev/null
out=$work/released
cmake --install "$build" --prefix "$out/prefix" > /dev/null
cmake -S "$released" -B "$out" -G Ninja -DReduceX_ROOT="$out/prefix" > /dev/null
export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self
build_and_test released
"$released/sweep.sh" "$build/bin/sweep"
"$released/trace.sh" "$out/prefix/bin/reducex-compare"

"$released/scripts.sh"
# A program that is newer than the release runs with no arguments.
for program in $(scripts/run --help | awk '/^  [a-z]/ { print $1 }'); do
  grep -qw "^scripts/run $program" "$released/scripts.sh" || scripts/run "$program"
done
