#!/usr/bin/env bash
# A C++ compiler. What it compiles with -xhip gets its kernels as x86-64 code in the same object.
# The build copies this next to `retarget`.
set -euo pipefail
[[ " $* " == *" -xhip "* && " $* " == *" -c "* ]] || exec clang++-22 "$@"

retarget=$(dirname "$0")/retarget
out='' dependencies='' previous=''
for argument; do
  case $previous in
    -o) out=$argument ;;
    -MF) dependencies=$argument ;;
  esac
  previous=$argument
done
[[ -n $out ]] || { echo "hipcxx: -xhip -c needs -o" >&2; exit 2; }

# Both passes name the table of kernels after the cuid. The emulator replaces ROCm's device libraries.
both=(clang++-22 "${@/#c++-header/hip}" -nogpulib -cuid="$(realpath -m "$out")" -Wno-unused-command-line-argument)
host=("${both[@]}" --cuda-host-only)
# Always optimised: only then can `retarget` tell which accesses are to LDS.
# Each pass has its own precompiled header.
device=("${both[@]/%.pch/.gpu.pch}" --cuda-device-only -emit-llvm -O3 -g0)
if [[ $out == *.pch ]]; then
  "${device[@]}"
  exec "${host[@]}"
fi

trap 'rm -f "$out".{gpu.bc,gpu.o,host.o}' EXIT
"${device[@]}" -o "$out.gpu.bc"
"${host[@]}" -o "$out.host.o"
"$retarget" < "$out.gpu.bc" | llc-22 -O1 -mcpu=x86-64-v3 -relocation-model=pic -filetype=obj -o "$out.gpu.o"
ld -r "$out.host.o" "$out.gpu.o" -o "$out"
[[ -z $dependencies ]] || echo "$out: $retarget" >> "$dependencies"
