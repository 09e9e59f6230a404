#!/usr/bin/env bash
# environment.sh STAND_IN_TESTS HOST_PROGRAM: REDUCEX_AUTOTUNE on a stand-in GPU, and on the host.
set -Eeuo pipefail
folder=$(mktemp -d)
trap 'echo "Failed: $BASH_COMMAND ${2-}" >&2' ERR
trap 'rm -rf "$folder"' EXIT
cd "$folder"
run() { "$1" --gtest_also_run_disabled_tests --gtest_brief=1 --gtest_filter="*DISABLED_$2"; }
has() { tr -d ' \n' < "$REDUCEX_AUTOTUNE/$1" | grep -cF -- "$2" > /dev/null; }

export REDUCEX_AUTOTUNE=new/gpu
run "$1" SixtyCalls
has report.html 'Toofewcallstosettle:60of100'
has tuning.json '"entries":[]'
for _ in 1 2 3; do run "$1" AnotherRank & done
run "$1" SixtyCalls
wait
has report.html '&lt;b&gt;dt&lt;/b&gt;'
has report.html '<td>100.0<td>80.0<td>1.200'
has report.html halo
has tuning.json '"label":"<b>dt</b>"'
has tuning.json '"occupancy":"1/2","block_size":128'

sed -i 's/"trials":100/"trials":null/' new/gpu/progress.json
if run "$1" SixtyCalls > log; then exit 1; fi
grep -q 'progress.json: searches\[0\].trials' log

REDUCEX_AUTOTUNE=log/below
if run "$1" SixtyCalls > log; then exit 1; fi
grep -q 'REDUCEX_AUTOTUNE: .*log/below' log

REDUCEX_AUTOTUNE=unlabelled
run "$1" NoLabel
has report.html 'hadalabel,sononewastimed'

REDUCEX_AUTOTUNE=host
"$2"
has report.html 'onlytheirtimes'
has report.html '<td>cdf<'
has tuning.json '"entries":[]'
