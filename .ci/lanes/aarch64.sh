# shellcheck shell=bash
# Cross-compiles what needs no Kokkos for 64-bit Arm, checks that the kernels are vector code, and
# runs their tests under QEMU.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages g++-aarch64-linux-gnu qemu-user cmake ninja-build googletest libboost-dev nlohmann-json3-dev
unpack aarch64 zlib1g-dev:arm64/trixie
out=$work/aarch64
cmake -S unit_tests/without_kokkos -B "$out" -G Ninja --log-level=WARNING -DReduceX_ENABLE_WERROR=ON \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O2 -DZLIB_ROOT="$cache/aarch64/usr" -DZLIB_USE_STATIC_LIBS=ON
cmake --build "$out" -- --quiet

for kernel in Terms Products RowKernel; do
  aarch64-linux-gnu-ar p "$out/libplain.a" "$kernel.cpp.o" > "$out/kernel.o"
  aarch64-linux-gnu-objdump -d "$out/kernel.o" > "$out/kernel.s"
  grep -Eq 'fadd\s+v[0-9]+[.]2d' "$out/kernel.s" || fail "$kernel does not add with NEON."
done

qemu-aarch64 -L /usr/aarch64-linux-gnu "$out/tests" --gtest_brief=1
