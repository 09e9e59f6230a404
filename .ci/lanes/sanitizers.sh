# shellcheck shell=bash
# What handles raw memory, bits or files, on Kokkos 5.2's OpenMP space, under AddressSanitizer and
# UndefinedBehaviorSanitizer.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

configure_host sanitizers kokkos5 -DCMAKE_CXX_FLAGS=-DTESTING_ONLY_DEFAULT_SPACE \
  -DCMAKE_CXX_FLAGS_RELEASE="-O0 -fsanitize=address,undefined -fno-sanitize-recover=all" \
  "$(only_files Test{BatchSum,HostRows,HostScans,Checkpoint,ThreadSum,Superaccumulator,ProductAccumulator} \
    Test{ExactSum,InnerSums,NestedScans,Segments,Lean,Bins,TuningFile})"
cmake --build "$work/sanitizers" --target unit_tests lifetime_test trace_subject tools/all -- --quiet
ctest --test-dir "$work/sanitizers" --output-on-failure --no-tests=error \
  --tests-regex '^(unit_tests|lifetime_test|trace_logs|trace_scenes)$'
