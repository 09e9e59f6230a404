# Reads PTX or AMD assembly. Each of ReduceX's kernels that hands over between blocks, or to the
# host, must have a line that matches `fence`, as must the freeing of a wide cell, and no other
# function may. Those that send a receipt must also have one that matches `system_fence`.
/^(\.visible |\.weak )?\.(entry|func) / || /^_Z[^ ]*:/ {
  name = $0
  sub(/[(]$/, "", name) # PTX declares a function without this, and defines it with it.
  ours = name ~ /ReduceX/ && name !~ /_ZN6Kokkos4ImplL?[0-9]+(cuda|hip)_parallel_launch/
  if (ours && name ~ /kernel.*(Reduce|Collect|Scan)Kernel/) sends[name] = fenced[name] = 0
  if (ours && name ~ /round_estimates|kernel.*(Backlog|Long)Kernel|WideCell.*4free/) fenced[name] = 0
  next
}
ours && $0 ~ fence {
  if (name in fenced) fenced[name]++
  else if (!told[name]++) { print "A fence in " name; failed = 1 }
}
name in sends && $0 ~ system_fence { sends[name]++ }
END {
  for (name in fenced) if (!fenced[name]) { print "No fence in " name; failed = 1 }
  for (name in sends) {
    senders++
    if (!sends[name]) { print "No fence for the host in " name; failed = 1 }
  }
  printf "%s: %d kernels fence for the host\n", FILENAME, senders
  exit failed || senders < 6
}
