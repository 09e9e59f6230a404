#include <ReduceX/exact/FloatFormat.hpp>
#include <ReduceX/scatter/Faults.hpp>
#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace ReduceX::Impl {

void throw_faults(const FaultNotes& notes, std::uint64_t cells, const std::string& where) {
  if (notes.kinds == 0) return;
  const int first = __builtin_ctzll(notes.kinds);
  const std::uint64_t example = notes.example[first];
  std::ostringstream text;
  text << where << ": " << std::setprecision(17);
  switch (static_cast<Fault>(first)) {
    case Fault::cell_out_of_range:
      text << "index " << static_cast<std::int64_t>(example) << " was out of range; there are "
           << cells << " cells";
      break;
    case Fault::index_out_of_range:
      text << "access() was given the index " << static_cast<std::int64_t>(example)
           << ", which is out of range for its dimension";
      break;
    case Fault::wrong_indices:
      text << "access() was given " << example << " indices, which is not the rank of its View";
      break;
    case Fault::term_too_large:
      text << "the term " << bit_cast<double>(example)
           << " was above the largest magnitude that was stated";
      break;
    case Fault::other_window:
      text << "a cell was merged from a scatter with another largest magnitude";
      break;
    default:
      text << "cell " << example << " has more than 2^30 terms";
  }
  throw std::runtime_error(text.str());
}

void refuse_allocation(const std::string& where, std::uint64_t count, std::size_t cell_bytes) {
  std::ostringstream text;
  text << where << ": cannot allocate " << std::fixed << std::setprecision(0)
       << static_cast<long double>(count) * static_cast<long double>(cell_bytes) << " bytes, for "
       << count << " cells of " << cell_bytes;
  throw std::runtime_error(text.str());
}

}  // namespace ReduceX::Impl
