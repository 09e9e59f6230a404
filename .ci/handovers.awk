# Reads AMD assembly. There a barrier does not wait for other waves' global writes, so before a
# block counts itself as arrived, all its waves must fence. That shows as a line that matches
# `fence` and then a barrier, with no branch, label or change of the active lanes between them.
# `expected` gives, for words in kernels' names, how many such hand-overs each has: "WORDS=N ...".
BEGIN {
  for (i = split(expected, pairs); i > 0; i--) { split(pairs[i], pair, "="); wanted[pair[1]] = pair[2] }
}
/^_Z[^ ]*:/ {
  name = ""
  for (words in wanted) {
    if ($0 ~ words) { name = $1; missing[name] = wanted[words]; seen[words]++ }
  }
}
/^[._A-Za-z0-9]+:/ || /s_c?branch|exec/ { fenced = 0 }
$0 ~ fence { fenced = 1 }
/s_barrier/ && fenced && name { missing[name]--; fenced = 0 }
END {
  for (words in wanted) if (!seen[words]) { print "No kernel matches " words; failed = 1 }
  for (name in missing) if (missing[name] > 0) { print "Not every wave fences in " name; failed = 1 }
  exit failed
}
