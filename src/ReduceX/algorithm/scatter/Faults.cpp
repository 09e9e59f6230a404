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
      text << "access() was given " << index << " indices, which is not the rank of its View";
      break;
    case Fault::term_too_large:
      text << "the term " << value << " for " << subject.noun << ' ' << index
           << " was above the largest magnitude that was stated, " << subject.largest;
      break;
    case Fault::value_changed:
      text << "the value " << value << " for " << subject.noun << ' ' << index
           << " does not fit the reducer's integer type";
      break;
    case Fault::other_window:
      text << "a cell was merged from a scatter with another largest magnitude";
      break;
    case Fault::sum_too_large:
      text << "the sum in a " << subject.noun
           << " has outgrown it, at more than 2^40 times the largest possible term";
      break;
    case Fault::pool_ran_out:
      text << "the pool of wide cells ran out, as " << notes.wide_sums
           << " sums needed the whole range; WideCells{" << index
           << "} would do, as the last argument of the call that makes the scatter";
      break;
    case Fault::source_ran_out:
      text << "a cell was added from a scatter whose pool of wide cells had run out; the check() "
              "of that one gives the WideCells that would do";
      break;
    default:
      text << "add_packed was given a buffer that is cut short, or that pack did not fill from as "
              "many cells of the same type and form";
  }
  refuse<std::runtime_error>(subject.where, text.str());
}

void refuse_allocation(const Subject& subject, std::size_t cell_bytes) {
  std::ostringstream text;
  text << "cannot allocate " << std::fixed << std::setprecision(0)
       << static_cast<long double>(subject.count) * static_cast<long double>(cell_bytes)
       << " bytes, for " << subject.count << ' ' << subject.noun << "s of " << cell_bytes;
  refuse<std::runtime_error>(subject.where, text.str());
}

}  // namespace ReduceX::Impl
