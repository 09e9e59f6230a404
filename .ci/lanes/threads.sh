# shellcheck shell=bash
# The GPU kernels and their protocol on host threads, under ThreadSanitizer.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

# The warning is for fences in Kokkos's headers, which these tests do not rely on.
configure_host threads kokkos4 -DCMAKE_CXX_FLAGS_RELEASE="-O1 -fsanitize=thread -Wno-tsan"
cmake --build "$work/threads" --target stand_in_tests -- --quiet
# ThreadSanitizer cannot lay out its memory under some kernels' address randomisation.
TSAN_OPTIONS=halt_on_error=1 setarch -R "$work/threads/bin/stand_in_tests" --gtest_brief=1 \
  --gtest_filter='-*HardInputs*:*Wavefronts*'
