# shellcheck shell=bash
# Changes private parts of Kokkos 5.2 as a later version might. ReduceX must then fail to compile.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages clang-22 || skip "there is no clang-22"
hip_config gfx942
headers=$cache/kokkos5/usr/include/kokkos

# refuses NAME WORDS SED_SCRIPT FLAG...
refuses() {
  local copy=$work/renames/$1 flags=("${@:4}") output
  rm -rf "$copy"
  mkdir -p "$work/renames"
  cp -r "$headers" "$copy"
  find "$copy" -name '*.hpp' -exec sed -i -E "$3" {} +
  ! output=$(clang++-22 -fsyntax-only "${flags[@]/#$headers/$copy}" src/ReduceX/entry/Assumptions.cpp 2>&1) ||
    fail "$1: ReduceX still compiles."
  grep -q "error: .*$2" <<< "$output" || fail "$1: the error lacks \"$2\": $output"
  echo "$1: refused"
}

host=(-std=c++20 -Isrc -isystem "$headers" -D_OPENMP=201511 -idirafter "$(dirname "$(g++ -print-file-name=include/omp.h)")"
  '-D__malloc__(...)=')
{
  refuses team 'names the team of a nested range' \
    '/^struct TeamThreadRangeBoundariesStruct [{]/,/^[}];/ s/\bmember\b/crew/; s/(boundaries|range)[.]member\b/\1.crew/' "${host[@]}"
  refuses buffer 'sizes the buffer of a host team' 's/TEAM_REDUCE_SIZE = 512/TEAM_REDUCE_SIZE = 256/' "${host[@]}"
  refuses graph _add_graph_kernel_tag 's/_add_graph_kernel_tag/with_graph_tag/g' "${host[@]}"
} &
first=$!
{
  refuses host-join 'joins the values of a team' \
    's/TeamPolicy<(Kokkos::)?DefaultHostExecutionSpace>/RangePolicy<>/' "${host[@]}"
  refuses gpu-join 'joins the values of a team' 's/hip_intra_block_shuffle_reduction/hip_team_join/g' \
    "${gpu_flags[@]}" --cuda-device-only
} &
wait_for_all "$first" $!
