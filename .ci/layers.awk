# Reads src/. A file may include only from its own layer, or from one that stands before it here.
BEGIN {
  count = split("kokkos exact tuning engine kokkos/entry scatter blas sparse mpi", names)
  for (i = 1; i <= count; i++) rank[names[i]] = i
}
function layer(path) {
  if (!sub(/^.*ReduceX\//, "", path)) return count + 1
  if (path ~ /^kokkos\/entry\//) return rank["kokkos/entry"]
  return sub(/\/.*/, "", path) ? rank[path] : 0
}
/^#include <ReduceX/ && layer($2) > layer(FILENAME) {
  print FILENAME ": includes from a later layer: " $2
  failed = 1
}
/Kokkos::Impl|KOKKOS_VERSION/ && FILENAME !~ /ReduceX\/kokkos\// {
  print FILENAME ": only src/ReduceX/kokkos may have this: " $0
  failed = 1
}
END { exit failed }
