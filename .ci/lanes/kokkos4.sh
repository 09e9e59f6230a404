# shellcheck shell=bash
# What depends on the private parts of Kokkos 4.5, or on its Kokkos Kernels: Serial, as C++17.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

configure_host kokkos4 kokkos4 -DReduceX_ENABLE_SPARSE=ON -DCMAKE_CXX_FLAGS_RELEASE=-O0 \
  "$(only_files Test{Teams,TeamValues,NestedScans,Policies,Tools,Spmv})"
cmake --build "$work/kokkos4" --target unit_tests trace_subject tools/all -- --quiet
ctest --test-dir "$work/kokkos4" --output-on-failure --no-tests=error --tests-regex '^(unit_tests|trace_scenes)$'
