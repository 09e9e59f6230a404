#!/usr/bin/env bash
# usage: test_plots.sh SWEEP [CHART_JS]
# A sweep writes all of its files with or without Chart.js. Without, it says what the report lacks.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

"$1" --out "$out" --quick --size 1000 --kernel exact --block-size 256 > "$out/log" 2>&1
grep -q '^exact,double,1000,default,' "$out/sweep.csv"
grep -q '"reducex-sweep"' "$out/sweep.json"
grep -q '"reducex-tuning"' "$out/tuning.json"
grep -q '"winners":\[{"kernel":"exact"' "$out/report.html"

notes=$(cat "$out/log" "$out/report.html" | grep -c 'The report has no plots' || true)
if (($# == 2)); then
  [[ $notes == 0 && $(< "$out/report.html") == *"$(< "$2")"* ]]
else
  [[ $notes == 2 ]]
fi
