# shellcheck shell=bash
# Kokkos 5.2, OpenMP, as C++20.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

configure_host kokkos5 kokkos5 -DCMAKE_CXX_FLAGS_RELEASE=-O2
build_and_test kokkos5
