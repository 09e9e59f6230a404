# Reads docs/architecture.md, and then src/. A file may include only from its own folder, or from one
# that stands before it in that page's first table.
FILENAME ~ /[.]md$/ {
  if (/^## /) table_ended = 1
  if (!table_ended && split($0, cell, "`") > 2 && /^[|] `/) rank[cell[2]] = ++count
  next
}
function layer(path) {
  if (!sub(/^.*ReduceX\//, "", path)) return count + 1
  if (!sub(/\/.*/, "", path)) return 0
  if (!(path in rank)) report("the table lacks the folder " path)
  return rank[path]
}
function report(fault) {
  print FILENAME ": " fault
  failed = 1
}
FNR == 1 { own = layer(FILENAME) }
/^#include <ReduceX/ && layer($2) > own { report("includes from a later folder: " $2) }
/Kokkos::Impl|KOKKOS_VERSION/ && FILENAME !~ /ReduceX\/(kokkos|entry)\// {
  report("only the folders kokkos and entry may have this: " $0)
}
/reinterpret_cast/ && FILENAME ~ /ReduceX\/(kokkos|entry)\// && FILENAME !~ /PrivateLayout/ {
  report("a cast into Kokkos belongs in kokkos/PrivateLayout.hpp: " $0)
}
END { exit failed }
