# shellcheck shell=bash
# Kokkos 4.5, Serial, as C++17. It also runs the sweep and the benchmarks, briefly.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages "${benchmark_needs[@]%%:*}"
configure_host kokkos4 kokkos4 -DReduceX_ENABLE_BENCHMARKS=ON -DReduceX_ENABLE_SPARSE=ON -DReduceX_ENABLE_MPI=ON \
  -DCMAKE_CXX_FLAGS_RELEASE=-O1
build_and_test kokkos4 --label-exclude long --exclude-regex compile_errors
