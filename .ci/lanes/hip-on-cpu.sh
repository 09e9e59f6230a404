# shellcheck shell=bash
# The tests on Kokkos::HIP, with the kernels compiled for AMD GPUs and emulated on the CPU.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages clang-22 llvm-22-dev || skip "there is no clang-22"
install_packages g++ cmake ninja-build nlohmann-json3-dev libgtest-dev libboost-dev zlib1g-dev
grep -qw avx2 /proc/cpuinfo || skip "the emulator needs AVX2"
unpack_runtime
out=$work/hip-on-cpu
emulator=$root/unit_tests/hip_on_cpu
# ccache would not see that `retarget` has changed.
CMAKE_CXX_COMPILER_LAUNCHER=$remember
REMEMBER_ALSO=$(clang++-22 --version)
export REMEMBER_ALSO

# configure_in FOLDER SOURCE OPTION...
configure_in() { cmake -S "$2" -B "$out/$1" -G Ninja --log-level=WARNING "${@:3}"; }

# prepare ARCHITECTURE OPTION...: builds and tests the emulator, and then configures ReduceX with it
# as a HIP user would.
prepare() {
  local compiler=-DCMAKE_CXX_COMPILER=$out/compiler/hipcxx
  hip_config "$1"
  configure_in "kokkos-$1" "$emulator" "$compiler" -DARCHITECTURE="$1" -DWAVE_SIZE="$wave_size" \
    -DKOKKOS_FLAGS="$(printf '%q ' "${kokkos_flags[@]}")" -DRUNTIME_FLAGS="$runtime_flags" \
    -DHIP_INCLUDE_DIR="$cache/hip/usr/include" -DKOKKOS_LIBRARY_DIR="$cache/kokkos5/usr/lib/$triplet"
  build_and_test "hip-on-cpu/kokkos-$1"
  # -O1 is for the host's code. Kernels always get -O3.
  configure_in "$1" "$root" "$compiler" -DKokkos_ROOT="$out/kokkos-$1" -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG" \
    -DReduceX_ENABLE_TESTS=ON -DReduceX_ENABLE_EXAMPLES=OFF -DReduceX_ENABLE_WERROR=ON -DReduceX_ENABLE_MPI=OFF \
    -DCMAKE_PROJECT_ReduceX_INCLUDE="$emulator/AdaptTests.cmake" "${@:2}"
}

# emulate SEED INTEGRATED COMMAND...: a failure ends with the line that repeats it.
emulate() {
  local line=("HIP_ON_CPU_SEED=$1" "HIP_ON_CPU_INTEGRATED=$2" "${@:3}") output status=0
  output=$(timeout 1800 env "${line[@]}" 2>&1) || status=$?
  printf '%s\n' "--- ${line[*]}" "$output"
  ((status == 0)) || fail "FAILED with status $status. To repeat it: env ${line[*]@Q}"
}

# run_unit_tests ARCHITECTURE SEED INTEGRATED [EXCLUDED]
run_unit_tests() {
  emulate "$2" "$3" "$out/$1/bin/unit_tests" --gtest_brief=1 --gtest_filter="-LongRanges.*${4:+:$4}"
}

configure_in compiler "$emulator/compiler" -DCMAKE_CXX_COMPILER=clang++-22 -DLLVM_DIR="$(llvm-config-22 --cmakedir)"
cmake --build "$out/compiler" -- --quiet

# Waves of 64 get every file that has kernels, as a card and as an APU. Seed 0 keeps blocks and waves
# in order.
prepare gfx942 '-DReduceX_TEST_FILES=^(axes|blas|collective|engine|kokkos|scatter|support|trace)/[A-Za-z]+[.]|Test(Scans|NestedScans|Segments|Spmv)'

cmake --build "$out/gfx942" -- --quiet
emulate 1 1 ctest --test-dir "$out/gfx942" --output-on-failure --no-tests=error \
  --label-exclude long --exclude-regex '^(unit_tests$|free_memory|compile_errors)'
# The slowest tests run once each.
run_unit_tests gfx942 1 1 'Hinted/HIP.Edges*:Scatter/HIP.Public*' &
first=$!
run_unit_tests gfx942 0 0 'Hinted/HIP.Thousands*' &
wait_for_all "$first" $!
# Which tiles a scan's look-back passes depends on the order of blocks and waves.
for seed in {2..13}; do
  emulate "$seed" 0 "$out/gfx942/bin/unit_tests" --gtest_brief=1 --gtest_filter='Scans/HIP.Every*:Scans/HIP.Small*'
done

# The molecular dynamics example must end with the hash that it has on a CPU.
configure_in gfx942 "$root" -DReduceX_ENABLE_EXAMPLES=ON
cmake --build "$out/gfx942" --target md -- --quiet
emulate 2 0 ctest --test-dir "$out/gfx942" --output-on-failure --no-tests=error --tests-regex example_md_threads_1

# Waves of 32 get the files whose kernels shuffle.
prepare gfx1100 "$(only_files Test{Axes,Collectives,Lean,Reducers,Spmv,Scans,NestedScans,Segments})"
cmake --build "$out/gfx1100" --target unit_tests -- --quiet
run_unit_tests gfx1100 3 0 &
first=$!
run_unit_tests gfx1100 4 1 &
wait_for_all "$first" $!
