# shellcheck shell=bash
# Cross-compiles the host kernels for 64-bit Arm, and checks that they are vector code.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages g++-aarch64-linux-gnu
compile() { aarch64-linux-gnu-g++ -std=c++17 -O3 -Wall -Wextra -Wpedantic -Werror -Isrc "$@"; }
compile -c src/ReduceX/engine/host/BatchSum.cpp -o "$work/aarch64.o"
for source in engine/host/BatchKernel sparse/host/RowKernel; do
  compile -S "src/ReduceX/$source.cpp" -o "$work/aarch64.s" -ffp-contract=off \
    -DREDUCEX_IMPL_VARIANT=baseline -DREDUCEX_IMPL_VECTOR_BYTES=16
  grep -Eq 'fadd\s+v[0-9]+[.]2d' "$work/aarch64.s" || fail "$source does not add with NEON."
done
