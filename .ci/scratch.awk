# Reads demangled AMD assembly. Prints each kernel's scratch memory for a lane, and the body that it runs.
/[.]amdhsa_kernel / {
  name = "Kokkos's own"
  if (match($0, /(Kernel|Sums|Cells|KokkosFunctor)</) && match(substr($0, 1, RSTART + RLENGTH - 2), /[A-Za-z]+$/))
    name = substr($0, RSTART, RLENGTH)
  else if (match($0, /[a-z_]+[(][^{]*[{]lambda/))
    name = "a lambda in " substr($0, RSTART, index(substr($0, RSTART), "(") - 1)
}
/^; ScratchSize: / && name != "" {
  if ($3 > 0) printf "%6d  %s\n", $3, name
  name = ""
}
