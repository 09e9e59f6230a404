#!/usr/bin/env bash
# examples.sh TOOL COMPARE MD DEPOSIT RACES PLAIN EXACT: the tool finds the atomics in the examples,
# and no difference in their exact forms. RACES is 1 if kernels run on several threads. PLAIN and
# EXACT are the tutorial's programs.
# shellcheck source=unit_tests/trace/common.sh
source "$(dirname "$0")/common.sh"
races=$5

# examine KERNEL VIEW COMMAND...
examine() {
  trace a.log 1 "${@:3}" --only reducex
  trace b.log 2 "${@:3}" --only reducex
  expect 0 'No difference' '!cut off'
  grep -q "\"label\":\"$1\"" a.log || fail "The log lacks the kernel $1."
  ((races)) || return 0

  # Two threads can take the same turns in each short run, and on a busy machine those of one thread.
  trace a.log 1 "${@:3}" --only kokkos
  for _ in {1..10}; do
    trace b.log 2 "${@:3}" --only kokkos
    "$compare" a.log b.log || break
  done
  expect 1 "first differ after parallel_for \"$1\"" "\"$2\" holds other values" docs/scatter.md
}

examine forces force "$3" --steps 12
examine deposit rho "$4" --steps 1

# The tutorial reverses its loops, so its runs differ on one thread too.
trace a.log 1 "$6"
trace b.log 1 "$6" backwards
expect 1 'first differ after parallel_for "deposit"' '"density" holds other values'
! cmp -s a.log.out b.log.out || fail "The tutorial's plain runs print the same."
trace a.log 1 "$7"
trace b.log 1 "$7" backwards
expect 0 'No difference' '!cut off'
