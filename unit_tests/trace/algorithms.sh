#!/usr/bin/env bash
# algorithms.sh TOOL COMPARE PROGRAM: none of ReduceX's calls makes equal runs differ.
# shellcheck source=unit_tests/trace/common.sh
source "$(dirname "$0")/common.sh"

trace a.log 1 "$3"
for threads in 2 5; do
  trace b.log "$threads" "$3"
  expect 0 'No difference in' '"send": it holds unrounded' '"received"' '"whole"' '"profile"' \
    'the exact reductions' '!the reductions'
done
