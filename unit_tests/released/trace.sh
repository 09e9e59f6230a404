#!/usr/bin/env bash
# usage: trace.sh COMPARE     Opens the released tool's logs of two runs of the tutorial's plain program.
set -euo pipefail
files=$(dirname "$0")/0.2/files

"$1" "$files/forwards.log" "$files/forwards.log" | grep 'No difference'
status=0
report=$("$1" "$files/forwards.log" "$files/backwards.log") || status=$?
echo "$report"
((status == 1)) && [[ $report == *'first differ after parallel_for "deposit", call 1'* ]]
