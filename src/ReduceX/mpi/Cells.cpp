#include <ReduceX/mpi/Cells.hpp>
#include <ReduceX/mpi/Handles.hpp>
#include <ReduceX/scatter/CellLayout.hpp>
#include <algorithm>
#include <stdexcept>
#include <string>

namespace ReduceX::Impl::Mpi {

namespace {

constexpr const char* function = "ReduceX::Mpi::allreduce";
constexpr std::int64_t overflow_flag = 2 * CellLayout::rounded_flag;

/// Whose form is left in the end matters only if none differs, so this commutes.
struct Agreement {
  CellForm form;
  bool differs;
  int faulty_rank;  ///< The highest, or -1.

  void operator+=(const Agreement& other) {
    differs = differs || other.differs || form.stride != other.form.stride ||
              form.largest != other.form.largest || form.extents != other.form.extents;
    faulty_rank = std::max(faulty_rank, other.faulty_rank);
  }
};

/// Leaves a digit in each word but the top one, so any number of ranks can add theirs.
void carry(std::int64_t* cell, unsigned stride) {
  for (unsigned row = 0; row + 1 < stride; ++row) {
    if (!CellLayout::is_within_limit(cell[row])) {
      cell[stride - 1] |= overflow_flag;
      cell[row] = 0;
    }
    if (row + 2 == stride) break;
    const std::int64_t digit = static_cast<std::int32_t>(cell[row]);
    const std::int64_t rest = (cell[row] - digit) >> digit_bits;
    cell[row] = digit;
    if (__builtin_add_overflow(cell[row + 1], rest, &cell[row + 1]))
      cell[stride - 1] |= overflow_flag;
  }
}

template <unsigned Stride>
struct Cell {
  std::int64_t word[Stride];

  void operator+=(const Cell& other) {
    for (unsigned row = 0; row + 1 < Stride; ++row) word[row] += other.word[row];
    word[Stride - 1] |= other.word[Stride - 1];
    carry(word, Stride);
  }
};

Handles cell_handles(unsigned stride) {
  constexpr unsigned compact = CellLayout::compact_stride;
  constexpr unsigned of_floats = CellLayout::whole_stride<float>;
  if (stride == compact) return handles_of<Cell<compact>>(function);
  if (stride == of_floats) return handles_of<Cell<of_floats>>(function);
  return handles_of<Cell<CellLayout::whole_stride<double>>>(function);
}

}  // namespace

void merge_cells(std::vector<std::int64_t>& words, const CellForm& form,
                 const std::exception_ptr& fault, MPI_Comm comm) {
  const std::string where = std::string(function) + ": ";
  const auto stride = static_cast<unsigned>(form.stride);
  const std::size_t count = words.size() / stride;
  const Handles handles = handles_of<Agreement>(function);
  Agreement all{form, false, fault ? rank_in(function, comm) : -1};
  allreduce(function, &all, 1, handles, comm);
  if (fault) std::rethrow_exception(fault);
  if (all.faulty_rank >= 0) {
    throw std::runtime_error(where + "the ExactScatter of rank " + std::to_string(all.faulty_rank) +
                             " has terms that it could not add; that rank's error says why");
  }
  if (all.differs) {
    throw std::invalid_argument(
        where + "the ranks' ExactScatters differ in their type, extents or largest magnitude");
  }

  for (std::size_t i = 0; i < count; ++i) carry(&words[i * stride], stride);
  allreduce(function, words.data(), count, cell_handles(stride), comm);
  for (std::size_t i = 0; i < count; ++i) {
    if ((words[(i + 1) * stride - 1] & overflow_flag) != 0) {
      throw std::runtime_error(where + "cell " + std::to_string(i) +
                               " of the ExactScatter has more than 2^30 terms");
    }
  }
}

}  // namespace ReduceX::Impl::Mpi
