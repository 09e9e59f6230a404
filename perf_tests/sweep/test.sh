#!/usr/bin/env bash
# usage: test.sh SWEEP     Runs the sweep as a user would, on whatever device there is.
set -euo pipefail
sweep=$1
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
kernels=(--kernel 'sum,dot,minloc,sum+min+max,stencil,costly,exact')
small=(--out "$out" --size '1000,2^14' --block-size 256 --occupancy '1/2,max' "${kernels[@]}")

# refused WORDS ARGUMENT...
refused() {
  if "$sweep" "${@:2}" > "$out/log" 2>&1 || ! grep -qF -- "$1" "$out/log"; then
    echo "Expected a refusal with \"$1\", got: $(< "$out/log")"
    exit 1
  fi
}

"$sweep" "${small[@]}" > "$out/table"
[[ $(grep -c 'ReduceX::tune(policy' "$out/table") == 28 ]]
[[ $(grep -c ',1$' "$out/sweep.csv") == 28 ]]
grep -q '"reducex-tuning"' "$out/tuning.json"

# An interrupted sweep lacks its last cases. It keeps the others as they are, also an older release's.
sed -i 's/,{"kernel":"exact".*/]}/; s/"reducex_version":[0-9]*/"reducex_version":100/' "$out/sweep.json"
grep -v '^exact' "$out/sweep.csv" > "$out/before.csv"
"$sweep" "${small[@]}" 2>&1 | tee "$out/log" | grep -c 'ReduceX::tune(policy' | grep -qx 28
grep -q 'Resuming after 24 finished' "$out/log"
grep -v '^exact' "$out/sweep.csv" | cmp - "$out/before.csv"

refused 'holds another sweep: its size' --out "$out" --size 2^12 "${kernels[@]}"
refused 'no occupancy' --out "$out" --occupancy half
refused '--size' --out "$out" --size 2^40
sed -i 's/"version":2/"version":3/' "$out/sweep.json"
refused 'newer' --out "$out" --report-only

# A sweep of format version 1 from a GPU, whose device's name must stay text.
cp "$(dirname "$0")/version1.json" "$out/sweep.json"
"$sweep" --out "$out" --report-only > "$out/table"
grep -qF 'Occupancy::fraction(1, 2), ReduceX::BlockSize{256}, ReduceX::Finish::host)' "$out/table"
grep -qF 'sum,double,65536,tuned,fraction,1,2,256,host,block,pinned,stream,10.0,0.1,99,1' "$out/sweep.csv"
tr -d ' \n' < "$out/tuning.json" | grep -qF '"kind":"scalar","rank":1,"value_bytes":8,"min_size":8192,"max_size":262143,"hints":{"occupancy":"1/2"'
[[ $(grep -c '<b>GPU' "$out/report.html") == 0 ]]
grep -q 'export REDUCEX_TUNING_FILE' "$out/table"

# A damaged value is named, with its file.
for damage in 's/"median_us": [0-9.]*/"median_us": null/ median_us' 's/"size": 65536/"size": "big"/ size' \
  's/"fence": "block"/"fence": "blokc"/g fence'; do
  mkdir -p "$out/damaged"
  sed "${damage% *}" "$(dirname "$0")/version1.json" > "$out/damaged/sweep.json"
  refused "${damage##* }: expected" --out "$out/damaged" --report-only
  grep -q damaged/sweep.json "$out/log"
done

# Of two more points, one is within noise of the winner, which now has the default's block size.
more() { echo "{\"name\": \"tuned\", \"median_us\": $1, \"spread_us\": 1, \"samples\": 9, \"hints\": $hints}"; }
hints=$(tr -d '\n' < "$out/sweep.json" | grep -o '{"occupancy": "1/2"[^}]*}')
sed -i "s|^    ]$|, $(more 10.5), $(more 11.5)]|; s|\"block_size\": 512|\"block_size\": 256|" "$out/sweep.json"
"$sweep" --out "$out" --report-only | grep -qF '(policy, ReduceX::Occupancy::fraction(1, 2), ReduceX::Finish::host)'
grep -qF '"level":[2,3]' "$out/report.html"

# Where the defaults win, there is no tuning file to recommend.
sed -i -E 's/"winner": [0-9]+/"winner": 0/' "$out/sweep.json"
"$sweep" --out "$out" --report-only | tail -n 1 | grep -q 'the tuning file is empty'
