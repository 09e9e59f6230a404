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

/// What all ranks must have alike, and whether they do.
struct Agreement {
  std::uint64_t form[3];
  bool differs, has_fault;

  void operator+=(const Agreement& other) {
    differs = differs || other.differs || !std::equal(form, form + 3, other.form);
    has_fault = has_fault || other.has_fault;
    for (int i = 0; i < 3; ++i) form[i] = std::max(form[i], other.form[i]);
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

void merge_cells(std::vector<std::int64_t>& words, unsigned stride, std::uint64_t largest,
                 const std::exception_ptr& fault, MPI_Comm comm) {
  const std::string where = std::string(function) + ": ";
  const std::size_t count = words.size() / stride;
  Agreement all{{count, stride, largest}, false, fault != nullptr};
  allreduce(function, &all, 1, handles_of<Agreement>(function), comm);
  if (fault) std::rethrow_exception(fault);
  if (all.has_fault)
    throw std::runtime_error(where + "another rank's ExactScatter has terms that it could not add");
  if (all.differs) {
    throw std::invalid_argument(
        where + "the ranks' ExactScatters differ in their type, cells or largest magnitude");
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
