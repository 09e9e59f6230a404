# shellcheck shell=bash
# The README's test command, with the distribution's Kokkos 3.4.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

REDUCEX_CMAKE_FLAGS="-DReduceX_ENABLE_WERROR=ON -DReduceX_ENABLE_MPI=ON -DReduceX_ENABLE_SPARSE=ON" scripts/test
