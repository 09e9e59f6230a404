#!/usr/bin/env bash
# usage: record.sh COMPILE_COMMAND...
# Compiles nothing. Where the object would go, it writes the working folder and then the command
# without its source and outputs, one argument to a line.
set -euo pipefail
command=("$PWD")
while (($#)); do
  case $1 in
    -o) object=$2 && shift ;;
    -c | -MT | -MF) shift ;;
    -MD) ;;
    *) command+=("$1") ;;
  esac
  shift
done
printf '%s\n' "${command[@]}" > "$object"
