# shellcheck shell=bash
# Compiles the kernels for gfx90a and gfx942, and checks their fences in the assembly.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages clang-22 clang-tools-22 lld-22 || skip "there is no clang-22"
out=$work/hip
mkdir -p "$out"

for target in gfx90a:buffer_wbinvl1 'gfx942:buffer_wbl2|buffer_inv'; do
  architecture=${target%%:*}
  hip_config "$architecture"
  assemble() {
    clang++-22 "${gpu_flags[@]}" --cuda-device-only -S unit_tests/assembly/Kernels.cpp -o "$out/$architecture-$1.s" "${@:2}"
    awk -v fence="${target#*:}" -f .ci/fences.awk "$out/$architecture-$1.s"
    awk -v fence="${target#*:}" -v expected='ReduceKernel.*5FenceE0E=1' -f .ci/handovers.awk "$out/$architecture-$1.s"
  }
  assemble builtins &
  first=$!
  assemble portable -DREDUCEX_NO_VENDOR_BUILTINS &
  wait_for_all "$first" $!
  clang++-22 "${gpu_flags[@]}" -ffp-contract=off --cuda-device-only -S src/ReduceX/linalg/sparse/Spmv.cpp -o "$out/$architecture-sparse.s"
  awk -v fence="${target#*:}" -v expected='_kernel.*BacklogKernel=2' -f .ci/handovers.awk "$out/$architecture-sparse.s"
  clang++-22 "${gpu_flags[@]}" -c tools/trace/GpuMemory.cpp -o "$out/$architecture-trace.o"
done

clang++-22 "${gpu_flags[@]}" --cuda-host-only -O0 -c unit_tests/assembly/Kernels.cpp -o "$out/Kernels.o" &
first=$!
clang++-22 "${gpu_flags[@]}" -c src/ReduceX/backend/gpu/vendor/VendorRuntime.cpp -o "$out/Runtime.o" &
wait_for_all "$first" $!
