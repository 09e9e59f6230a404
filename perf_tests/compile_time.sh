#!/usr/bin/env bash
# usage: perf_tests/compile_time.sh COMPILER FLAG...
# Times a file with one call, with Kokkos::Sum and with ExactSum. The flags must find Kokkos.
# Target: a ratio of at most 1.3.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

write() {
  cat > "$work/$1.cpp" << EOF
#include <$2>
double total(const Kokkos::View<double*>& x) {
  double result = 0;
  Kokkos::parallel_reduce(x.size(), KOKKOS_LAMBDA(int i, double& sum) { sum += x(i); }, $3<double>(result));
  return result;
}
EOF
}
write plain Kokkos_Core.hpp Kokkos::Sum
write exact ReduceX.hpp ReduceX::ExactSum

TIMEFORMAT='%U %S'
for _ in 1 2 3; do
  for file in plain exact; do
    { time "$@" -I"$(dirname "$0")/../src" -c "$work/$file.cpp" -o "$work/out.o" 2>&3; } 3>&2 2>> "$work/$file"
  done
done
median() { awk '{ print $1 + $2 }' "$work/$1" | sort -n | sed -n 2p; }
awk -v plain="$(median plain)" -v exact="$(median exact)" \
  'BEGIN { printf "Kokkos::Sum %.2f s, ExactSum %.2f s, ratio %.2f\n", plain, exact, exact / plain }'
