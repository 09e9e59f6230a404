#!/usr/bin/env bash
# test.sh CG: files as people save them solve alike, and a bad one gets a message with its cause.
set -euo pipefail
cg=$1
file=$(mktemp)
trap 'rm -f "$file"' EXIT
real='%%MatrixMarket matrix coordinate real'

# expect PATTERN TEXT
expect() {
  local output
  printf '%b' "$2" > "$file"
  output=$("$cg" "$file" 2>&1) || output+=" (failed)"
  [[ $output =~ $1 ]] || {
    printf 'Expected %s for\n%b\nbut got\n%s\n' "$1" "$2" "$output" >&2
    exit 1
  }
}

# The solution is (0.5, 0.5), in one exact step.
solved='ReduceX +1 +0.000e[+]00 +[0-9.]+ +2e55b83d0d58cec3$'
expect "$solved" "$real symmetric\n2 2 3\n1 1 3\n2 1 -1\n2 2 3\n"
expect "line 8 has no line end.*$solved" "\xef\xbb\xbf${real^^} GENERAL\r\n% note\r\n\r\n2 2 4\r\n2\t2\t3.0\r\n 1 2 -1e0\r\n2 1 -1 \r\n1 1 +3"

while IFS='|' read -r cause text; do
  expect "$cause.*[(]failed[)]" "$text" < /dev/null
done << END
does not begin with|
"pattern"|${real/real/pattern} symmetric\n1 1 1\n1 1
"array"|${real/coordinate/array} general\n1 1\n1
cut short: it has 1 entries, and states 3|$real symmetric\n2 2 3\n1 1 3\n
line 3 is cut short|$real symmetric\n2 2 3\n1 1
has 2 entries, and states 1|$real general\n2 2 1\n1 1 3\n2 2 3
line 3 is not .* 1,5|$real general\n1 1 1\n1 1 1,5\n
line 3 has an entry outside|$real general\n1 1 1\n0 0 1
line 5 repeats an entry, or its mirror|$real symmetric\n2 2 4\n1 1 4\n2 1 1\n1 2 1\n2 2 3\n
1 x 2, not square|$real general\n1 2 1\n1 1 1
not symmetric|$real general\n2 2 3\n1 1 3\n2 1 -1\n2 2 3
not positive definite|$real general\n1 1 1\n1 1 -3
END
rm "$file"
[[ $("$cg" "$file" 2>&1 || true) == *"cannot be opened: No such file"* ]]
