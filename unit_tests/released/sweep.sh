#!/usr/bin/env bash
# usage: sweep.sh SWEEP     Opens the released sweep files, and gives every released flag.
set -euo pipefail
sweep=$1
files=$(dirname "$0")/0.1/files
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# begins_alike OLD NEW: the same rows, to which a later release may have added columns.
begins_alike() {
  awk 'NR == FNR { old[NR] = $0; rows = NR; next }
       index($0, old[FNR]) != 1 { print "Expected " old[FNR] ", got " $0; wrong = 1 }
       END { exit wrong || FNR != rows || NR == FNR }' "$1" "$2"
}

for name in sweep example_sweep; do
  cp "$files/$name.json" "$out/sweep.json"
  "$sweep" --out "$out" --report-only > /dev/null
  begins_alike "$files/$name.csv" "$out/sweep.csv"
  [[ -s $out/report.html ]]
done
entries() { tr -d ' \n' < "$1" | grep -o '"entries".*'; }
[[ $(entries "$out/tuning.json") == "$(entries "$files/sweep_tuning.json")" ]]

"$sweep" --help > /dev/null
"$sweep" --out "$out" --restart --quick --kernel sum,dot,minloc,sum+min+max,stencil,exact \
  --type float,double --size 2^10 --occupancy 1/2 --block-size 256 --finish last_block --fence block \
  --result-memory pinned --wait stream --allow atomic_finishes,polling > /dev/null
[[ $(grep -c ',default,' "$out/sweep.csv") == 12 ]]
"$sweep" --out "$out" --report-only --size 1000,2^30 --occupancy automatic,max,avoid_max,3/4,7 \
  --finish last_block,host,atomic_device_init,atomic_host_init --fence device,block \
  --result-memory automatic,pinned,device_copy,unified --wait stream,poll > /dev/null
