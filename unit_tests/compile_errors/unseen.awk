# Reads Case.cpp, then a compiler's output for it. Prints the marked lines to which the compiler
# traced no error with their words. GCC names the line before the error; Clang and nvcc, after it.
NR == FNR {
  if (index($0, mark)) words[FNR] = substr($0, index($0, mark) + length(mark))
  next
}
function first_number(text) {
  match(text, /[0-9]+/)
  return substr(text, RSTART, RLENGTH) + 0
}
function blame(line) {
  if (line in words && error ~ ("error.*(" words[line] ")")) seen[line] = 1
}
index($0, mark) { next }  # The source, quoted.
{ own_line = match($0, /^[^ ]*Case[.]cpp[:(][0-9]+/) ? first_number(substr($0, index($0, "Case.cpp"))) : 0 }
/: (In |At global scope)/ { required_from = 0; error = ""; next }
/required from here$/ { required_from = own_line; next }
/: warning/ { error = ""; next }
/: (fatal )?error/ { error = $0; blame(own_line ? own_line : required_from); next }
/: note: .*(requested|required) here$/ { blame(own_line) }
match($0, /at line [0-9]+ of [^ ]*Case[.]cpp/) { blame(first_number(substr($0, RSTART))) }
END { for (line in words) if (!(line in seen)) print line }
