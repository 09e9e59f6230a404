#!/usr/bin/env bash
# usage: check.sh RECORDED_COMMAND SOURCE SHARE SHARES
# Each line of SOURCE with the comment `// error: WORDS` must cause an error that matches WORDS, an
# extended regular expression. This checks every SHARES-th such line, from number SHARE on.
set -euo pipefail
here=$(dirname "$0")
source=$2
mapfile -t recorded < "$1"
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
mark='// error: '

# compile LINE...: with the other marked lines blank. Fails if the compiler accepts that.
compile() {
  awk -v mark="$mark" -v kept=" $* " '{ print index($0, mark) && !index(kept, " " NR " ") ? "" : $0 }' \
    "$source" > "$out/Case.cpp"
  ! (cd "${recorded[0]}" && LC_ALL=C "${recorded[@]:1}" -c "$out/Case.cpp" -o "$out/Case.o") > "$out/log" 2>&1
}

mapfile -t lines < <(awk -v mark="$mark" -v share="$3" -v shares="$4" \
  'index($0, mark) && count++ % shares == share - 1 { print NR }' "$source")
((${#lines[@]})) || { echo "$source has no marked line for share $3 of $4." && exit 1; }

# One error can hide another, as a template is instantiated only once and a compiler gives up after
# some errors. So the lines whose errors were not seen are compiled again, and at last each alone.
while ((${#lines[@]} > 1)); do
  compile "${lines[@]}" || break
  mapfile -t unseen < <(awk -v mark="$mark" -f "$here/unseen.awk" "$out/Case.cpp" "$out/log" || printf '%s\n' "${lines[@]}")
  echo "One run showed the errors of $((${#lines[@]} - ${#unseen[@]})) of ${#lines[@]} lines."
  ((${#unseen[@]} < ${#lines[@]})) || break
  lines=("${unseen[@]}")
done

status=0
for line in "${lines[@]}"; do
  text=$(sed -n "${line}p" "$source")
  words=${text#*"$mark"}
  # A compiler may quote the line itself, comment and all.
  if compile "$line" && grep -vF "$mark" "$out/log" | grep -E "error.*($words)" > /dev/null; then continue; fi
  echo "$source:$line: expected an error with \"$words\", but the compiler said:"
  head -n 40 "$out/log"
  status=1
done
exit "$status"
