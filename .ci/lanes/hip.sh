# shellcheck shell=bash
# Compiles the kernels for gfx90a, gfx942 and gfx1100, checks their fences and atomics in the assembly,
# and prints their scratch memory.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages clang-22 clang-tools-22 lld-22 || skip "there is no clang-22"
out=$work/hip
mkdir -p "$out"

# assemble NAME SOURCE FLAG...: sets `listing`.
assemble() {
  listing=$out/$architecture-$1.s
  produce "$listing" clang++-22 "${gpu_flags[@]}" --cuda-device-only -S "${@:2}"
}

# check_kernels NAME FLAG...
check_kernels() {
  assemble "$1" unit_tests/assembly/Kernels.cpp "${@:2}"
  awk -v fence="$fence" -v system_fence="$system_fence" -f .ci/fences.awk "$listing"
  awk -v fence="$fence" -v expected='kernel.*ReduceKernel=2 kernel.*LongKernel=1' -f .ci/handovers.awk "$listing"
}

# Each has the words of any fence, and of one for the host. On gfx1100 they are the same.
for target in gfx90a:buffer_wbinvl1:buffer_wbl2 gfx1100:buffer_gl1_inv:buffer_gl1_inv \
  'gfx942:buffer_wbl2|buffer_inv:buffer_wbl2 sc0 sc1'; do
  IFS=: read -r architecture fence system_fence <<< "$target"
  hip_config "$architecture"
  check_kernels builtins &
  first=$!
  {
    assemble sparse src/ReduceX/linalg/sparse/Spmv.cpp -ffp-contract=off
    awk -v fence="$fence" -v expected='_kernel.*BacklogKernel=2' -f .ci/handovers.awk "$listing"
    # The flag lets the compiler use every hardware atomic that it has.
    assemble atomics unit_tests/assembly/Atomics.cpp -munsafe-fp-atomics
    awk -f .ci/atomics.awk "$listing"
  } &
  wait_for_all "$first" $!
done

check_kernels portable -DREDUCEX_NO_VENDOR_BUILTINS &
first=$!
{
  produce "$out/Kernels.o" clang++-22 "${gpu_flags[@]}" --cuda-host-only -O0 -c unit_tests/assembly/Kernels.cpp
  produce "$out/Runtime.o" clang++-22 "${gpu_flags[@]}" -c src/ReduceX/backend/gpu/vendor/VendorRuntime.cpp
  produce "$out/Trace.o" clang++-22 "${gpu_flags[@]}" -c tools/trace/GpuMemory.cpp
} &
wait_for_all "$first" $!

echo "Bytes of scratch memory for each lane, of the kernels that have any:"
for architecture in gfx90a gfx942 gfx1100; do
  echo "$architecture"
  cat "$out/$architecture"-{builtins,sparse}.s | c++filt | awk -f .ci/scratch.awk | sort -rn
done
