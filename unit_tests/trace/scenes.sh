#!/usr/bin/env bash
# scenes.sh TOOL COMPARE SUBJECT: traces each scene of Subject.cpp twice, and reads the report.
# shellcheck source=unit_tests/trace/common.sh
source "$(dirname "$0")/common.sh"
subject=$3

# play SCENE [SECOND_RUN]: the runs have other numbers of threads, where Kokkos has threads.
play() {
  trace a.log 1 "$subject" "$1" 1 &
  local first=$!
  trace b.log 4 "$subject" "$1" "${2:-2}"
  wait "$first"
}

# check SCENE STATUS WORDS...
check() {
  play "$1"
  expect "${@:2}"
}

no_false_alarms() {
  check quiet 0 'No difference' '!cut off'
  grep -q '"label":"views"[^}]*"portable"' a.log || fail "No pointer was found among those of a View."
  play values 1
  expect 0 'No difference in 8 kernels'
  check crash 1 'b.log is cut off' '3 kernels'
  play scalar 1
  expect 0 'scalar results of the reductions "count", "norm".'
  grep -q '"gpu"' a.log || expect 0 ThreadVectorRange
  play reduction 1
  expect 0 '!"sum"'
  check patches 0 'No difference' '30000 copies'
  play patches 3
  expect 1 '"link" holds other values'
  check foreign 2 'cannot read the memory space "SYCLDeviceUSM"'
  grep -q '"remote"' a.log.err || fail "The tool did not warn of a space that it cannot read."

  # The device and the host agree with fingerprint_term, and with each other in all four sums.
  trace a.log 1 "$subject" sizes 1
  [[ $(grep -oFf a.log.out a.log | wc -l) == $((2 * $(wc -l < a.log.out))) && -s a.log.out ]] ||
    fail "A fingerprint in the log is wrong."
  [[ -z $(grep -F '"deep_copy"' a.log | grep -o '"bytes":[^}]*' | sort | uniq -u) ]] || fail "A mirror has other sums."
  grep -qE '"label":"nothing","call":1,"number":1(,"gpu":true)?}' a.log || fail "Views that are read together have other sums."
}

kernels_are_named() {
  check values 1 'after parallel_for "force", call 3.' 'kernel 6 of the run' '"time step" > "pair"' \
    '"force" holds other values' docs/scatter.md '!velocity' '!sort'
  check order 1 '"bin", call 1' '"cells" holds the same 4-byte words in another order' \
    '"masses" holds the same 8-byte words in another order' 'needs a sort' '!scatter.md'
  check pointers 1 '"link", call 1' '"links" holds other values'
  check reduction 1 'parallel_reduce "sum", call 1' '"energy"' ReduceX::ExactSum
  check scan 1 'parallel_scan "prefix", call 1' docs/scans.md
  check scalar 1 'parallel_for of "Subject::Normalise", call 1' \
    $'other values\n  Remedy:  It may have been given a scalar' '"count", call 1; and in parallel_reduce "norm", call 1'
  check unlabelled 1 'parallel_for of "a lambda' '!Kokkos::' \
    'an unlabelled View of 40 bytes, first written by parallel_for "start", call 1, holds other values'
}

other_orders() {
  check particles 1 'first differ after parallel_for "pack"' 'the values first differ after parallel_for "search"'
  FLAGS='--skip heav*' expect 1 'the values first differ after parallel_for "force"' '"v" holds other values'
  FLAGS='--views x' expect 1 'No difference in the values, taken in any order'
  FLAGS='--views x --any-order' expect 0 'The order first differs after parallel_for "pack"'
  FLAGS='--views y' expect 2 'no fingerprint'
  FLAGS=--list expect 1 '"v" holds the same 8-byte words in another order after parallel_for "drift"' \
    '"v" holds other values after parallel_for "force"'

  FLAGS=--any-layout check devices 0 'No difference in the values' '"padded": its size differs'
  play devices 4
  FLAGS=--any-layout expect 1 'first differ after parallel_for "clear"' '"other" holds other values'
  FLAGS=--any-layout check copy 2 'no fingerprint'
  play devices 3
  # A log of a GPU and one of a CPU need no option.
  sed -i 's/,"gpu":true//' a.log b.log
  sed -i 's/"label":"root"/&,"gpu":true/' b.log
  expect 1 'first differ after parallel_for "root"' '"field" holds other values' cbrt
}

other_causes_are_named() {
  check copy 1 'deep_copy to "input", call 1' '"input_mirror" holds other values' 'host code'
  check host 1 'the freeing of the View "output"'
  check size 1 '"list" has 8 bytes in a.log, and 16 in b.log' --skip
  check kernels 1 'The runs launch different kernels' 'a.log has parallel_for "output", call 1' \
    'b.log has parallel_for "iterate", call 2'
  check library 1 '"Kokkos::Sort::Copy", call 1' '"keys"' '!"use"'
  check labels 1 '"force {é}\r\n\\", call 1' '"a \"b\",\n\u001b[2J\u009b\ufffd%s" holds'
}

filters() {
  REDUCEX_TRACE_SKIP='other, for*' check values 1 '"kick", call 3' '"velocity"'
  REDUCEX_TRACE_SKIP=input check copy 2 'no fingerprint'
  REDUCEX_TRACE_VIEWS=masses check order 1 '"masses"' '!"cells"'
  REDUCEX_TRACE_KERNELS=kick check values 1 '"kick", call 3' '"force" holds' 'passed over'
  REDUCEX_TRACE_WINDOW=2-5 check values 0 'No difference in 4 kernels' '!cut off' 'filters leave out'
  REDUCEX_TRACE_WINDOW=' 5 - ' check values 1 '"force", call 3' 'kernel 6 of the run' '!passed over'
  sed -i 's/"window":"5 -"/"window":""/' a.log
  expect 2 'REDUCEX_TRACE_WINDOW was "" for a.log'
}

# Rank 1 differs after fewer kernels than rank 0.
ranks() {
  local scenes=(values order host) runs=(2 2 1) rank
  for rank in 0 1 2; do PMI_RANK=$rank PMI_SIZE=3 play "${scenes[rank]}" "${runs[rank]}"; done
  expect 1 'Rank 1: The runs first differ after parallel_for "bin"' '"cells"' \
    'Rank 0: The runs first differ after parallel_for "force"' 'Rank 2: No difference' '!"force" holds'
}

# refuses WORDS VARIABLE=VALUE...
refuses() {
  local output
  ! output=$(env "${@:2}" "$subject" host 1 2>&1) || fail "The tool accepted ${*:2}."
  [[ $output == *"$1"* ]] || fail "Expected $1 in:" "$output"
}

bad_settings() {
  refuses 'set REDUCEX_TRACE_FILE' REDUCEX_TRACE_FILE=
  refuses 'cannot write "no/a.log": No such file' REDUCEX_TRACE_FILE=no/a.log
  for window in 0-3 5-4 1:9; do
    refuses "REDUCEX_TRACE_WINDOW is \"$window\"" REDUCEX_TRACE_FILE=a.log REDUCEX_TRACE_WINDOW=$window
  done
}

# A program takes long to start on a GPU, so the groups run at once.
jobs=() status=0
for group in no_false_alarms kernels_are_named other_orders other_causes_are_named filters ranks bad_settings; do
  mkdir "$group"
  (
    cd "$group"
    "$group"
  ) &
  jobs+=($!)
done
for job in "${jobs[@]}"; do wait "$job" || status=1; done
((status == 0))
