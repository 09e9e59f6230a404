# shellcheck shell=bash
# For the tests of the trace tool, whose first arguments are the tool and reducex-compare.
set -euo pipefail
tool=$1 compare=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
# The second is Kokkos 3's name for the first. Later versions warn of it.
export KOKKOS_TOOLS_LIBS=$tool KOKKOS_PROFILE_LIBRARY=$tool KOKKOS_DISABLE_WARNINGS=1 OMP_PROC_BIND=false

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# trace LOG THREADS COMMAND...
trace() {
  REDUCEX_TRACE_FILE=$1 OMP_NUM_THREADS=$2 KOKKOS_NUM_THREADS=$2 "${@:3}" > "$1.out" 2> "$1.err" ||
    fail "${*:3} failed:" "$(cat "$1.err")"
}

# expect STATUS WORDS...: what reducex-compare says of a.log and b.log, with the options in FLAGS.
# Words after a ! must not occur.
expect() {
  local output status=0 words flags
  read -ra flags <<< "${FLAGS-}"
  output=$("$compare" "${flags[@]}" a.log b.log 2>&1) || status=$?
  ((status == $1)) || fail "Line ${BASH_LINENO[*]}: the status is $status, not $1:" "$output"
  for words in "${@:2}"; do
    if [[ $words == !* ]]; then [[ $output != *"${words:1}"* ]]; else [[ $output == *"$words"* ]]; fi ||
      fail "Line ${BASH_LINENO[*]}: expected $words in:" "$output"
  done
}
