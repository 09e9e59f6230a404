# shellcheck shell=bash
# Set-up that scripts/run, scripts/test and CI share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${REDUCEX_BUILD_DIR:-$root/build}
# shellcheck disable=SC2034  # For the scripts that source this.
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

fail() {
  echo "$*" >&2
  exit 1
}

has_apt() { command -v apt-get > /dev/null && command -v dpkg-query > /dev/null; }

# install_packages PACKAGE...: installs the Debian packages that are missing, and says so first.
install_packages() {
  local missing=() package as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt-get: ${missing[*]}" >&2
  if [[ $(id -u) != 0 ]]; then
    if ! command -v sudo > /dev/null; then
      echo "That needs root, and there is no sudo." >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

has_header() { echo "#include <$1>" | "${CXX:-c++}" -x c++ -E - > /dev/null 2>&1; }

# has NEED: whether it is there, from whatever source. A need is PACKAGE:HEADER, PACKAGE:/FILE or
# PACKAGE:PROGRAM.
has() {
  local what=${1#*:}
  case $what in
    /*) [[ -e $what ]] ;;
    *.h | *.hpp) has_header "$what" ;;
    *) command -v "$what" > /dev/null ;;
  esac
}

# provide NEED...: installs what is missing of the tools, Kokkos and each NEED.
provide() {
  local packages=() need
  command -v "${CXX:-c++}" > /dev/null || packages+=(g++)
  command -v cmake > /dev/null || packages+=(cmake)
  command -v make > /dev/null || packages+=(make)
  for need in nlohmann-json3-dev:nlohmann/json_fwd.hpp zlib1g-dev:zlib.h "$@"; do
    has "$need" || packages+=("${need%%:*}")
  done
  if [[ -z ${Kokkos_ROOT:-} && ! -e /usr/include/trilinos/Kokkos_Core.hpp ]]; then
    echo "Kokkos_ROOT is not set, so this uses the distribution's Kokkos, which has no GPU back end." >&2
    packages+=(libtrilinos-kokkos-dev)
  fi
  ((${#packages[@]})) || return 0
  if ! has_apt || ! install_packages "${packages[@]}"; then
    echo "Install what Debian calls: ${packages[*]}." >&2
    echo "For another Kokkos (4.5 or later), set Kokkos_ROOT. Trying with what CMake can find." >&2
  fi
}

# provide_optional NEED: installed on its own, as apt-get installs nothing of a list that it lacks a part of.
provide_optional() {
  has "$1" || { has_apt && install_packages "${1%%:*}"; } || echo "Going on without ${1%%:*}." >&2
}

# configure OPTION...: CMake remembers where it found Kokkos, so a new Kokkos_ROOT starts afresh.
configure() {
  local stamp=$build/kokkos-root.txt extra=()
  if [[ -n ${Kokkos_ROOT:-} ]]; then
    [[ -d $Kokkos_ROOT ]] || fail "Kokkos_ROOT is $Kokkos_ROOT, which is not a folder."
    Kokkos_ROOT=$(cd "$Kokkos_ROOT" && pwd)
    [[ -n $(find -L "$Kokkos_ROOT" -maxdepth 5 -name KokkosConfig.cmake -print -quit) ]] ||
      fail "Kokkos_ROOT is $Kokkos_ROOT, which holds no KokkosConfig.cmake. Give Kokkos's install prefix."
  fi
  if [[ -e $stamp && $(< "$stamp") != "${Kokkos_ROOT:-}" ]]; then
    rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
  fi
  mkdir -p "$build"
  echo "${Kokkos_ROOT:-}" > "$stamp"
  read -ra extra <<< "${REDUCEX_CMAKE_FLAGS:-}"
  # Unlike make, Ninja compiles a program's files without waiting for its libraries. CMake reads
  # this variable only for a new folder.
  if command -v ninja > /dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  cmake -S "$root" -B "$build" --log-level=WARNING "$@" "${extra[@]}" >&2 && return
  # A part that could not be configured must not stay on, and stop the next program too.
  [[ ! -e $build/CMakeCache.txt ]] || sed -i -E 's/^(ReduceX_ENABLE_(TESTS|BENCHMARKS):BOOL)=.*/\1=OFF/' "$build/CMakeCache.txt"
  return 1
}

flags_need=libcli11-dev:CLI/Version.hpp
# shellcheck disable=SC2034  # For the scripts that source this.
plots_need=libjs-chart.js:/usr/share/javascript/chart.js
# shellcheck disable=SC2034  # For the scripts that source this.
benchmark_needs=(libbenchmark-dev:benchmark/benchmark.h "$flags_need")

# A user's own Kokkos needs its own Kokkos Kernels, so the distribution's is only for its Kokkos.
kernels_needs=()
[[ -n ${Kokkos_ROOT:-} ]] || kernels_needs=(
  libtrilinos-kokkos-kernels-dev:/usr/include/trilinos/KokkosSparse_CrsMatrix.hpp
  libblas-dev:/etc/alternatives/libblas.so-"$(uname -m)"-linux-gnu
  liblapack-dev:/etc/alternatives/liblapack.so-"$(uname -m)"-linux-gnu)
mpi_needs=(libopenmpi-dev:mpicxx openmpi-bin:mpiexec)
# shellcheck disable=SC2034  # For the scripts that source this.
solver_needs=("${kernels_needs[@]}" "${mpi_needs[@]}" libsuitesparse-dev:suitesparse/cholmod.h)

# Unbound threads are right for tests and safe on a shared machine. Kokkos warns if this is unset.
export OMP_PROC_BIND=${OMP_PROC_BIND:-false}
