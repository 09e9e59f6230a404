#!/usr/bin/env bash
# usage: remember.sh COMMAND...
# A cache by content for what ccache cannot take: clang-tidy, GPU assembly and the emulator's compiler.
# The command lists what it reads in the file after -MF or -MD, and may write the file after -o.
# It is not run again while it, its program, REMEMBER_ALSO and all that it read are unchanged.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
output='' reads='' previous=''
for argument; do
  case $previous:$argument in
    -o:*) output=$argument ;;
    -MF:*) reads=$argument ;;
    *:*-MD,*) reads=${argument##*,} ;;
  esac
  previous=$argument
done
# A precompiled header holds the paths and times of its files.
[[ -n $reads && $output != *.pch ]] || exec "$@"

# The checkout may lie elsewhere in the next run.
portable() { sed "s|$root/|@ROOT@/|g" "$@"; }
local_form() { sed "s|@ROOT@/|$root/|g" "$@"; }
key=$({ echo "$PWD/ $* ${REMEMBER_ALSO:-}" | portable && sha256sum < "$(command -v "$1")"; } | sha256sum)
entry=$REMEMBER_DIR/${key%% *}

if [[ -e $entry/sums ]] && local_form "$entry/sums" | sha256sum --check --status 2> /dev/null; then
  local_form "$entry/reads" > "$reads"
  [[ -z $output ]] || cp "$entry/output" "$output"
  touch "$entry"
  exit
fi

"$@"
rm -rf "$entry"
mkdir -p "$entry"
portable "$reads" > "$entry/reads"
[[ -z $output ]] || cp "$output" "$entry/output"
tr -s '\\ ' '\n' < "$reads" | grep -v ':$' | sort -u | xargs sha256sum | portable > "$entry/new"
mv "$entry/new" "$entry/sums"
