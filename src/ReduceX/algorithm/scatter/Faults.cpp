#include <ReduceX/algorithm/scatter/Faults.hpp>
#include <cstdio>

namespace ReduceX::Impl {

void throw_faults(const FaultNotes& notes, const Subject& subject) {
  if (!notes.has_any()) return;
  const int first = __builtin_ctzll(notes.kinds);
  const auto index = static_cast<std::int64_t>(notes.example[first].index);
  char value[32];
  std::snprintf(value, sizeof value, "%.17g", notes.example[first].value);
  const char* const noun = subject.noun;
  const auto tell = [&](Fault fault, const auto&... cause) {
    if (static_cast<int>(fault) == first) refuse<std::runtime_error>(subject.where, cause...);
  };
  tell(Fault::strayed, "its cells are in ", subject.memory,
       " memory, and were used by code that cannot access that; add to them in a kernel of their "
       "own execution space");
  tell(Fault::cell_out_of_range, "index ", index, " was out of range; there are ", subject.count,
       " ", noun, "s");
  tell(Fault::index_out_of_range, "access() was given the index ", index,
       ", which is out of range for its dimension");
  tell(Fault::index_not_whole, "the index ", value, " was not the whole number of a ", noun,
       "; round it as you mean, and convert it to an integer");
  tell(Fault::wrong_indices, "access() was given ", index,
       " indices; it takes one for each dimension, or for a row one fewer");
  tell(Fault::wrong_row, "a row of ", value, " numbers was added, but the last extent is ", index);
  tell(Fault::value_changed, "the value ", value, " for ", noun, " ", index,
       " does not fit the reducer's integer type");
  tell(Fault::sum_too_large, "the sum in a ", noun,
       " has outgrown it, at more than 2^40 times the largest possible term");
  tell(Fault::foreign_packet,
       "add_packed was given a buffer that is cut short, or that pack did not fill from as many "
       "cells of the same type");
  tell(Fault::out_of_memory, "a thread could not allocate its own cells");
  refuse<std::runtime_error>(
      subject.where,
      "a sum cancels so far that its rounding is in doubt, and its small terms had found no room "
      "in the pool; that has grown, so repeat the step");
}

void allocate_cells(const Subject& subject, std::size_t cell_bytes,
                    const std::function<void()>& allocate) {
  if (subject.count >> 63 != 0) refuse(subject.where, "the extent is negative");
  try {
    if (subject.count <= (std::uint64_t{1} << 62) / cell_bytes) return allocate();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is worded below.
  }
  char bytes[48];
  std::snprintf(bytes, sizeof bytes, "%.0Lf",
                static_cast<long double>(subject.count) * static_cast<long double>(cell_bytes));
  refuse<std::runtime_error>(subject.where, "cannot allocate ", bytes, " bytes, for ",
                             subject.count, " ", subject.noun, "s of ", cell_bytes);
}

}  // namespace ReduceX::Impl
