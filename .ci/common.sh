# shellcheck shell=bash
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"
cd "$root"

unset Kokkos_ROOT
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs CTEST_PARALLEL_LEVEL=$jobs OMP_WAIT_POLICY=passive
# Unpacked packages, and what compilers and clang-tidy have made, are kept between runs.
cache=${REDUCEX_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/reducex-ci}
work=$root/build-ci
triplet=x86_64-linux-gnu
mkdir -p "$cache/remembered" "$work"

install_packages ccache
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 \
  CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime CCACHE_MAXSIZE=5G
export REMEMBER_DIR=$cache/remembered
remember=$root/.ci/remember.sh
find "$REMEMBER_DIR" -mindepth 1 -maxdepth 1 -mtime +14 -exec rm -r {} +

# produce FILE COMPILER ARGUMENT...: compiles to FILE, unless that is remembered.
produce() {
  local list=(-MD -MF "$1.d")
  # Clang's driver ignores those flags when it compiles for the device alone.
  [[ $* != *--cuda-device-only* ]] || list+=("-Xclang="{-dependency-file,"$1.d",-MT,all,-sys-header-deps})
  "$remember" "${@:2}" "${list[@]}" -o "$1"
}

skip() {
  echo "SKIPPING THIS LANE: $*" >&2
  exit 77
}

# apt_private ARGUMENT...: apt-get over Debian's newer suites, leaving the system's state alone.
apt_private() {
  apt-get -qq -o Dir::Etc::sourcelist="$cache/apt/sources.list" -o Dir::Etc::sourceparts=/nonexistent \
    -o Dir::State::lists="$cache/apt/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$cache/apt" \
    -o APT::Architectures=amd64,arm64 -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)" "$@"
}

update_private_lists() {
  local release mirror suite
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  install_packages debian-archive-keyring
  [[ -n $(apt-get indextargets) ]] || apt-get update -qq
  # shellcheck disable=SC2016  # These are apt's variables.
  mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk -v release="$release" '$1 == release && !found++ { print $2 }')
  mkdir -p "$cache/apt/lists/partial" "$cache/apt/archives/partial"
  for suite in trixie sid; do
    echo "deb [arch=amd64,arm64 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done > "$cache/apt/sources.list"
  apt_private --error-on=any update
}

# unpack NAME PACKAGE/SUITE...: unpacks packages into $cache/NAME, once.
unpack() {
  local folder=$cache/$1 deb
  shift
  [[ -e $folder/unpacked && $(< "$folder/unpacked") == "$*" ]] && return
  rm -rf "$folder"
  mkdir -p "$folder"
  { update_private_lists && (cd "$folder" && apt_private download "$@"); } || skip "cannot download $*"
  for deb in "$folder"/*.deb; do dpkg-deb -x "$deb" "$folder"; done
  rm "$folder"/*.deb
  echo "$*" > "$folder/unpacked"
}

unpack_kokkos4() {
  unpack kokkos4 libtrilinos-kokkos{,-kernels}-{dev,16.1}/sid trilinos-dev/sid
}

unpack_kokkos5() {
  unpack kokkos5 libkokkos-dev/sid libkokkos5.2/sid
  # The package names /usr outright, and lacks two empty libraries that it declares.
  local lib=$cache/kokkos5/usr/lib/$triplet name
  sed -i "s|\"/usr/include/kokkos\"|\"$cache/kokkos5/usr/include/kokkos\"|" "$lib/cmake/Kokkos/KokkosTargets.cmake"
  # Some Kokkos builds lack the deprecated code, so nothing here may depend on it.
  local config=$cache/kokkos5/usr/include/kokkos/KokkosCore_config.h deprecated='#define KOKKOS_ENABLE_DEPRECATED_CODE_5'
  ! grep -q "$deprecated" "$config" || sed -i "/$deprecated/d" "$config"
  for name in algorithms simd; do ar rc "$lib/libkokkos$name.a"; done
}

# An unpacked Kokkos needs a newer C library. This sets runtime_flags, which link a program with it.
unpack_runtime() {
  local runtime=$cache/runtime/usr/lib/$triplet
  unpack runtime libc6/trixie libstdc++6/trixie
  runtime_flags=-Wl,--dynamic-linker=$runtime/ld-linux-x86-64.so.2,--disable-new-dtags,-rpath,$runtime,--allow-shlib-undefined
}

# configure_host LANE KOKKOS OPTION...: with an unpacked Kokkos.
configure_host() {
  local lane=$1 kokkos=$2
  shift 2
  install_packages g++ cmake ninja-build nlohmann-json3-dev libgtest-dev libboost-dev zlib1g-dev \
    libblas-dev liblapack-dev libopenmpi-dev openmpi-bin libsuitesparse-dev
  unpack_runtime
  "unpack_$kokkos"
  cmake -S "$root" -B "$work/$lane" -G Ninja --log-level=WARNING -DReduceX_ENABLE_WERROR=ON \
    -DKokkos_ROOT="$cache/$kokkos/usr" -DCMAKE_PREFIX_PATH="$cache/$kokkos/usr" \
    -DCMAKE_EXE_LINKER_FLAGS="$runtime_flags" -DReduceX_ENABLE_TESTS=ON "$@"
}

# only_files NAME...: the CMake option that leaves only these files in `unit_tests`.
only_files() { (IFS='|' && echo "-DReduceX_TEST_FILES=/(Main|$*)[.]cpp"); }

# build_and_test LANE CTEST_ARGUMENT...
build_and_test() {
  cmake --build "$work/$1" -- --quiet
  ctest --test-dir "$work/$1" --output-on-failure --no-tests=error "${@:2}"
}

# update FILE: writes standard input there if it differs, so that nothing is rebuilt needlessly.
update() {
  local text
  text=$(cat)
  [[ -e $1 && $(< "$1") == "$text" ]] || echo "$text" > "$1"
}

# gpu_config BACKEND ARCHITECTURE DEFINITION...: no distribution has a GPU Kokkos, so this writes the
# headers that Kokkos's build would generate for one. They are enough to compile, and not to link.
# It sets kokkos_flags to what that Kokkos would give its users, and gpu_flags to all that a file needs.
gpu_config() {
  local backend=$1 folder=$work/config-$2 from=$cache/kokkos5/usr/include/kokkos kind
  shift
  unpack_kokkos5
  mkdir -p "$folder/desul/atomics"
  {
    grep -v 'KOKKOS_ENABLE_OPENMP$' "$from/KokkosCore_config.h"
    printf '#define %s\n' KOKKOS_ENABLE_SERIAL "KOKKOS_ENABLE_$backend" "$@"
  } | update "$folder/KokkosCore_config.h"
  for kind in Declare:decl Fwd:fwd; do
    printf "#include <${kind#*:}/Kokkos_${kind%:*}_%s.hpp>\\n" SERIAL "$backend" |
      update "$folder/KokkosCore_Config_${kind%:*}Backend.hpp"
  done
  echo "#include <setup/Kokkos_Setup_${backend/CUDA/Cuda}.hpp>" | update "$folder/KokkosCore_Config_SetupBackend.hpp"
  echo "#define DESUL_ATOMICS_ENABLE_$backend" | update "$folder/desul/atomics/Config.hpp"
  kokkos_flags=(-isystem "$folder" -isystem "$from")
  gpu_flags=(-std=c++20 -O3 "${kokkos_flags[@]}" -Isrc -Iunit_tests -Iperf_tests)
}

# hip_config ARCHITECTURE: the same for clang. It also sets wave_size.
hip_config() {
  unpack hip libamdhip64-dev/sid rocm-device-libs-21/sid
  gpu_config HIP "KOKKOS_ARCH_AMD_${1^^}" "KOKKOS_ARCH_AMD_GPU \"$1\""
  if [[ $1 == gfx9* ]]; then wave_size=64; else wave_size=32; fi
  local bitcode=("$cache"/hip/usr/lib/llvm-*/lib/clang/*/amdgcn/bitcode)
  local hip=(-xhip --offload-arch="$1" --rocm-path="$cache/hip/usr" -isystem "$cache/hip/usr/include"
    -D__AMDGCN_WAVEFRONT_SIZE="$wave_size" -Wno-macro-redefined)
  kokkos_flags+=("${hip[@]}")
  gpu_flags+=("${hip[@]}" --rocm-device-lib-path="${bitcode[0]}" -Wno-unused-command-line-argument
    -Wall -Wextra -Werror)
}

# wait_for_all PID...: fails if any of them has.
wait_for_all() {
  local job status=0
  for job in "$@"; do wait "$job" || status=1; done
  return "$status"
}
