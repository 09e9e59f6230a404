#include <ReduceX/algorithm/scatter/Faults.hpp>
#include <iomanip>
#include <sstream>

namespace ReduceX::Impl {

void throw_faults(const FaultNotes& notes, const Subject& subject) {
  if (!notes.has_any()) return;
  const int first = __builtin_ctzll(notes.kinds);
  const auto index = static_cast<std::int64_t>(notes.example[first].index);
  const double value = notes.example[first].value;
  std::ostringstream text;
  text << std::setprecision(17);
  switch (static_cast<Fault>(first)) {
    case Fault::cell_out_of_range:
      text << "index " << index << " was out of range; there are " << subject.count << ' '
           << subject.noun << 's';
      break;
    case Fault::index_out_of_range:
      text << "access() was given the index " << index
           << ", which is out of range for its dimension";
      break;
    case Fault::index_not_whole:
      text << "the index " << value << " was not the whole number of a " << subject.noun
           << "; round it as you mean, and convert it to an integer";
      break;
    case Fault::wrong_indices:
      text << "access() was given " << index
           << " indices; it takes one for each dimension, or for a row one fewer";
      break;
    case Fault::wrong_row:
      text << "a row of " << value << " numbers was added, but the last extent is " << index;
      break;
    case Fault::value_changed:
      text << "the value " << value << " for " << subject.noun << ' ' << index
           << " does not fit the reducer's integer type";
      break;
    case Fault::strayed:
      text << "its cells are in " << subject.memory
           << " memory, and were used by code that cannot access that; add to them in a kernel of "
              "their own execution space";
      break;
    case Fault::sum_too_large:
      text << "the sum in a " << subject.noun
           << " has outgrown it, at more than 2^40 times the largest possible term";
      break;
    case Fault::out_of_memory:
      text << "a thread could not allocate its own cells";
      break;
    case Fault::in_doubt:
      text << "a sum cancels so far that its rounding is in doubt, and its small terms had found "
              "no room in the pool; that has grown, so repeat the step";
      break;
    default:
      text << "add_packed was given a buffer that is cut short, or that pack did not fill from as "
              "many cells of the same type";
  }
  refuse<std::runtime_error>(subject.where, text.str());
}

void allocate_cells(const Subject& subject, std::size_t cell_bytes,
                    const std::function<void()>& allocate) {
  if (subject.count >> 63 != 0) refuse(subject.where, "the extent is negative");
  try {
    if (subject.count <= (std::uint64_t{1} << 62) / cell_bytes) return allocate();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is worded below.
  }
  std::ostringstream text;
  text << "cannot allocate " << std::fixed << std::setprecision(0)
       << static_cast<long double>(subject.count) * static_cast<long double>(cell_bytes)
       << " bytes, for " << subject.count << ' ' << subject.noun << "s of " << cell_bytes;
  refuse<std::runtime_error>(subject.where, text.str());
}

}  // namespace ReduceX::Impl
