# shellcheck shell=bash
# Compiles the kernels for CUDA, and checks their fences in the PTX.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

PATH=$PATH:/usr/local/cuda/bin
command -v nvcc > /dev/null || skip "there is no nvcc"
gpu_config CUDA KOKKOS_ARCH_HOPPER KOKKOS_ARCH_HOPPER90
# compile FILE ARGUMENT...
compile() {
  produce "$out/$1" nvcc -x cu -arch=sm_90 --extended-lambda -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror \
    "${gpu_flags[@]}" "${@:2}"
}
out=$work/cuda
mkdir -p "$out"
REMEMBER_ALSO=$(nvcc --version)
export REMEMBER_ALSO

{
  compile Kernels.o -c unit_tests/assembly/Kernels.cpp
  compile Assumptions.ptx -ptx src/ReduceX/entry/Assumptions.cpp
  compile sparse.ptx -ptx src/ReduceX/linalg/sparse/Spmv.cpp --fmad=false
} &
first=$!
{
  compile Kernels.ptx -ptx unit_tests/assembly/Kernels.cpp
  compile portable.ptx -ptx unit_tests/assembly/Kernels.cpp -DREDUCEX_NO_VENDOR_BUILTINS
  compile Runtime.o -c src/ReduceX/backend/gpu/vendor/VendorRuntime.cpp
  compile Trace.o -c tools/trace/GpuMemory.cpp
} &
wait_for_all "$first" $!

for ptx in "$out/Kernels.ptx" "$out/portable.ptx"; do
  awk -v fence='membar|fence[.]|[.]acq_rel|[.]acquire|[.]release' -v system_fence='(membar|fence)[.a-z_]*[.]sys' \
    -f .ci/fences.awk "$ptx"
done
grep -q 'ld[.]relaxed[.]gpu' "$out/Kernels.ptx" || fail "The inline PTX is missing."
! grep -q 'ld[.]relaxed[.]gpu' "$out/portable.ptx" || fail "The inline PTX was not compiled out."
awk '/[.]entry / { dot = /ReduceKernel.*Blas/; seen += dot } dot && /st[.]local/ { kept = 1 } END { exit kept || !seen }' \
  "$out/Kernels.ptx" || fail "A dot product keeps an accumulator in local memory, which triples its time."
grep -q 'layouts agree' "$out/Kernels.ptx" || fail "The check of layouts is missing."
! grep -q 'layouts differ' "$out/Kernels.ptx" || fail "Device code lays out an accumulator unlike the host's."
awk '/[.]entry / { own = /use_in_place/; seen += own } own && /(ld|st)[.](global[.](nc[.])?)?(v2[.].64|v4[.].32|b128)/ { wide = 1 }
     END { exit wide || !seen }' "$out/Kernels.ptx" || fail "Device code takes an accumulator to be aligned to 16 bytes."

# This nvcc no longer compiles for a card that lacks the inline PTX, so the preprocessor stands in.
# nvcc runs it, because only nvcc knows where its headers are: what PATH finds may be a wrapper.
old_card() {
  nvcc -E -o /dev/null -x c++ -D__CUDA_ARCH__=600 -D__CUDACC__ "${gpu_flags[@]}" \
    "$@" - <<< '#include <ReduceX/backend/gpu/vendor/Cuda.hpp>'
}
old_card -DREDUCEX_NO_VENDOR_BUILTINS || fail "An older card is refused needlessly."
! refusal=$(old_card 2>&1) || fail "An older card is not refused."
[[ $refusal == *"needs sm_70"* ]] || fail "An older card is refused without the reason: $refusal"
