# shellcheck shell=bash
# Kokkos 5.2 under AddressSanitizer and UndefinedBehaviorSanitizer.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

configure_host sanitizers kokkos5 \
  -DCMAKE_CXX_FLAGS_RELEASE="-O0 -fsanitize=address,undefined -fno-sanitize-recover=all"
build_and_test sanitizers --label-exclude long --exclude-regex 'threads_|compile_errors|mpi_tests_[24]'
