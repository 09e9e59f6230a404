#!/usr/bin/env bash
# Gives the scripts every released program, argument and variable, and CMake every released option.
# It starts in the project's root, and is quick once the programs are built.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

scripts/run --help | grep sweep > /dev/null
scripts/run -h | grep sweep > /dev/null
scripts/run
scripts/run --kokkos-disable-warnings
scripts/run mass
scripts/run energy
scripts/run deposit
scripts/run time_step
scripts/run sample
scripts/run md --only reducex --steps 2
scripts/run tutorial_plain backwards
scripts/run cg
printf '%s\n' '%%MatrixMarket matrix coordinate real symmetric' '1 1 1' '1 1 2' > "$out/one.mtx"
scripts/run cg "$out/one.mtx"
scripts/run sweep --out "$out/sweep" --quick --size 2^10
[[ -s $out/sweep/sweep.json && -s $out/sweep/tuning.json ]]
scripts/run soak --count 1000 --threads 1 --seed 2
scripts/run benchmarks --benchmark_filter=2.10/
tests=$(scripts/test --show-only --tests-regex '^example_mass$')
[[ $tests == *"Total Tests: 1"* ]]

# A Kokkos_ROOT with no Kokkos is refused.
if Kokkos_ROOT=$out REDUCEX_BUILD_DIR=$out/build scripts/run 2> "$out/log"; then exit 1; fi
grep -q Kokkos_ROOT "$out/log"
# The flags reach CMake, which runs in the folder that was asked for.
if REDUCEX_BUILD_DIR=$out/build REDUCEX_CMAKE_FLAGS=-DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON \
  scripts/run 2> /dev/null; then exit 1; fi
grep -q CMAKE_DISABLE_FIND_PACKAGE_Kokkos "$out/build/CMakeCache.txt"

# An option that the project does not declare keeps the type UNINITIALIZED.
echo '// Chart.js' > "$out/chart.js"
cmake -S . -B "$out/options" -DReduceX_ENABLE_{TESTS,EXAMPLES,BENCHMARKS,WERROR}=ON \
  -DReduceX_ENABLE_MPI=AUTO -DReduceX_ENABLE_SPARSE=OFF -DReduceX_ENABLE_VENDOR_BUILTINS=OFF \
  -DReduceX_CHART_JS="$out/chart.js" -DReduceX_CCCL_INCLUDE_DIR="$out" > /dev/null
if grep '^ReduceX_.*:UNINITIALIZED' "$out/options/CMakeCache.txt"; then exit 1; fi
