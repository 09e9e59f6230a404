# Reads PTX or AMD assembly. Of ReduceX's functions, the Fence::device kernels must each have a line
# that matches `fence`, as must a scan's way for wide sums, the segments' second kernel and the
# freeing of a wide cell, and no other may. A kernel's mangled name holds its Fence as a number.
/^(\.visible |\.weak )?\.(entry|func) / || /^_Z[^ ]*:/ {
  name = $0
  sub(/[(]$/, "", name) # PTX declares a function without this, and defines it with it.
  ours = name ~ /ReduceX/ && name !~ /_ZN6Kokkos4ImplL?[0-9]+(cuda|hip)_parallel_launch/
  if (ours && name ~ /ReduceKernel.*5FenceE0E|round_estimates|_kernel.*BacklogKernel|WideCell.*4free/) fenced[name] = 0
  if (ours && name ~ /ReduceKernel.*5FenceE1E/) unfenced++
  next
}
ours && $0 ~ fence {
  if (name in fenced) fenced[name]++
  else if (!told[name]++) { print "A device-scope fence in " name; failed = 1 }
}
END {
  for (name in fenced) {
    controls++
    if (!fenced[name]) { print "No fence in " name; failed = 1 }
  }
  printf "%s: %d kernels without a device fence, %d with one\n", FILENAME, unfenced, controls
  exit failed || unfenced < 6 || controls < 6
}
