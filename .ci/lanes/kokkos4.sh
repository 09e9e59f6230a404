# shellcheck shell=bash
# The tests with Kokkos 4.5 and its Kokkos Kernels, Serial, as C++17.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

configure_host kokkos4 kokkos4 -DReduceX_ENABLE_BENCHMARKS=OFF -DReduceX_ENABLE_SPARSE=ON -DReduceX_ENABLE_MPI=ON \
  -DCMAKE_CXX_FLAGS_RELEASE=-O0
build_and_test kokkos4 --label-exclude long --exclude-regex compile_errors
