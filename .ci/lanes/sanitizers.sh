# shellcheck shell=bash
# Kokkos 5.2 with OpenMP, as C++20, under AddressSanitizer and UndefinedBehaviorSanitizer.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

# The examples are built for the trace tool, whose test needs their atomics on threads.
# Two other lanes have Serial.
configure_host sanitizers kokkos5 -DReduceX_ENABLE_EXAMPLES=ON -DCMAKE_CXX_FLAGS=-DTESTING_ONLY_DEFAULT_SPACE \
  -DCMAKE_CXX_FLAGS_RELEASE="-O0 -fsanitize=address,undefined -fno-sanitize-recover=all"
build_and_test sanitizers --label-exclude long --exclude-regex '^example_|threads_1|mpi_tests_[24]'
