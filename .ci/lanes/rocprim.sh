# shellcheck shell=bash
# Compiles the benchmarks' rocPRIM baseline for gfx942, and checks that its kernels are there.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages clang-22 lld-22 || skip "there is no clang-22"
unpack rocprim librocprim-dev/sid
hip_config gfx942
out=$work/rocprim
mkdir -p "$out"

compile() { produce "$out/$1" clang++-22 "${gpu_flags[@]}" -isystem "$cache/rocprim/usr/include" perf_tests/support/Vendor.cpp "${@:2}"; }
compile Vendor.s --cuda-device-only -S &
first=$!
compile Vendor.o --cuda-host-only -O0 -c &
wait_for_all "$first" $!

# The file also compiles without rocPRIM, and then has no baseline.
grep -Eq '[.]amdhsa_kernel _ZN7rocprim.*reduce' "$out/Vendor.s" || fail "No reduction of rocPRIM was compiled."
