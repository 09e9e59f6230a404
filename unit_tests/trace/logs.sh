#!/usr/bin/env bash
# logs.sh TOOL COMPARE: logs of version 1 as people store and damage them.
stored=$(cd "$(dirname "$0")" && pwd)/version1.log
# shellcheck source=unit_tests/trace/common.sh
source "$(dirname "$0")/common.sh"
cp "$stored" a.log

# edit SCRIPT: b.log is a.log after sed.
edit() {
  sed "$1" a.log > b.log
  ! cmp -s a.log b.log || fail "$1 changes nothing."
}

same='No difference in 2 kernels and 1 copy, with 4 fingerprints.'
edit '1s/^/\xef\xbb\xbf/; s/$/\r\n\r/'
expect 0 "$same"
head -c -1 a.log > b.log
expect 0 "$same"

for ((size = $(head -1 a.log | wc -c); size < $(wc -c < a.log) - 1; size += 37)); do
  head -c "$size" a.log > b.log
  expect 1 'b.log is cut off. No difference up to there'
done
head -3 "$stored" > a.log
expect 0 'Both logs are cut off'
cp "$stored" a.log
sed '3s/3333/7777/' a.log | head -c -150 > b.log
expect 1 '"force", call 1' '"step" > "pair"'

# Equal bytes are equal, whatever looked like a pointer; so are other bytes that point alike.
edit 's/"portable":"5555/"portable":"7777/'
expect 0 "$same"
edit 's/"fingerprint":"4444/"fingerprint":"7777/'
expect 0 "$same"
edit '3s/,"views".*/}/'
expect 1 '"force", call 1'

# shortens LABEL NAME: the labels that Kokkos gives unlabelled kernels under several compilers.
shortens() {
  sed "3s|\"label\":\"force\"|\"label\":\"${1//&/\\&}\"|" "$stored" > a.log
  edit '3s/3333/7777/'
  expect 1 "after parallel_for $2, call 1"
  cp "$stored" a.log
}
shortens N2Md5ForceIN6Kokkos6OpenMPEEE/4Half 'of "Md::Force/Half"'
shortens ZN2Md4stepERN6Kokkos4ViewIPdJEEEEUliE_ 'of "a lambda in Md::step"'
shortens 'Md::{anonymous}::Box<3>::step(int) const::<lambda(int)>' 'of "a lambda in Md::Box::step"'
shortens '(lambda at src/Md.cpp:7:3)' 'of "a lambda"'
shortens '__nv_hdl_wrapper_t<false, __nv_dl_tag<void (*)(int, int), &(void Md::step<3>(int, int)), 1u>, void (int), Kokkos::View<int*> >' \
  'of "a lambda in Md::step"'
shortens '__nv_hdl_wrapper_t<false, __nv_dl_tag<void (*)(int), Md::_GLOBAL__N__d5_6_Md_cpp::step, 3>, void(int)>' \
  'of "a lambda in Md::step"'
shortens 'Kokkos::Impl::CombinedReductionFunctorWrapper<Md::Energy<3>, Kokkos::HostSpace>' 'of "Md::Energy"'
shortens 'Md::force (pairs)' '"Md::force (pairs)"'

# refuses SCRIPT WORDS
refuses() {
  edit "$1"
  expect 2 b.log "$2"
}
refuses d 'is empty'
refuses '1s/.*/time,energy/' 'does not begin as a log'
refuses 1d '"format" is not "reducex-trace"'
refuses 's/"version":1/"version":3/' 'has version 3, and this program reads versions 1 to 2'
refuses '3s/.....$//' 'damaged at line 3: it is not JSON'
refuses '3s/"call":1/"call":-1/' 'line 3: "call" is not a whole number'
refuses '3s/"bytes"/"size"/' "line 3: key 'bytes' not found"
refuses '3s/3333/333x/' 'line 3: "fingerprint" is not 16 hexadecimal digits'
refuses '3s/parallel_for/kernel/' 'there is no step "kernel"'
refuses "\$r $stored" 'goes on after its end'
refuses 's/"rank":0/"rank":1/' 'is the log of rank 1, not of rank 0'
rm b.log
expect 2 'b.log cannot be opened: No such file'
mkdir b.log
expect 2 'b.log cannot be read: Is a directory'
rmdir b.log

edit 's/"ranks":1/"ranks":2/'
expect 2 'the runs have 1 and 2 ranks'
cp b.log a.log
sed 's/"rank":0/"rank":1/' a.log > a.log.1
expect 2 'b.log.1 cannot be opened'
# Where the launcher does not tell the number of ranks, the files do.
sed 's/3333/7777/' a.log.1 > b.log.1
sed -i 's/"ranks":2/"ranks":0/' ./*
expect 1 'Rank 1: The runs first differ' 'Rank 0: No difference'

[[ $("$compare" --help) == usage:* ]] || fail "There is no help."
status=0
"$compare" a.log 2> /dev/null || status=$?
((status == 2)) || fail "One argument gave the status $status."
