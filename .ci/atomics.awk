# Reads AMD assembly. Where LLVM merges the floating-point atomics of a wave, it adds the lanes' values
# in a loop that reads each lane by a number in a register. That must happen in the kernel `control`,
# which shows that this check can fail, and in no other function.
/^[_a-zA-Z][^ ]*:/ { name = $1 }
/^[._A-Za-z0-9]+:/ { reads_a_lane = 0 }
/v_readlane_b32 s[0-9]+, v[0-9]+, s[0-9]+/ { reads_a_lane = 1 }
# Its other strategy adds across lanes with DPP.
(reads_a_lane && /v_add_f(32|64)/) || /_dpp |row_shr/ { merged[name] = 1 }
name !~ /control/ && /_atomic_(add_f64|cmpswap)/ { atomics++ }
END {
  for (name in merged) {
    if (name ~ /control/) control = 1
    else { print "The lanes' floating-point atomics are merged in " name; failed = 1 }
  }
  if (!control) { print "The control's atomics are not merged, so this check proves nothing."; failed = 1 }
  printf "%s: %d atomics of ours\n", FILENAME, atomics
  exit failed || !atomics
}
