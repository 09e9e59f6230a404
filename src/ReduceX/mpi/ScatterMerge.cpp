#include <ReduceX/mpi/Handles.hpp>
#include <ReduceX/mpi/ScatterMerge.hpp>
#include <algorithm>

namespace ReduceX::Impl::Mpi {

namespace {

constexpr const char* function = "ReduceX::Mpi::allreduce";
constexpr std::int64_t overflow_flag = 2 * CellFormat::rounded_flag;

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
  Carry<digit_bits, true> digit_of;
  for (unsigned d = 0; d + 1 < stride; ++d) {
    const bool fits = CellFormat::is_within_limit(cell[d]) &&
                      CellFormat::is_within_limit(cell[d] + digit_of.rest);
    if (!fits) cell[stride - 1] |= overflow_flag;
    cell[d] = !fits ? 0 : d + 2 == stride ? cell[d] + digit_of.rest : digit_of(cell[d]);
  }
}

template <unsigned Stride>
struct Cell {
  std::int64_t word[Stride];

  void operator+=(const Cell& other) {
    for (unsigned d = 0; d + 1 < Stride; ++d) word[d] += other.word[d];
    word[Stride - 1] |= other.word[Stride - 1];
    carry(word, Stride);
  }
};

Handles cell_handles(unsigned stride) {
  constexpr unsigned compact = CellFormat::compact_stride;
  constexpr unsigned of_floats = CellFormat::whole_stride<float>;
  if (stride == compact) return handles_of<Cell<compact>>(function);
  if (stride == of_floats) return handles_of<Cell<of_floats>>(function);
  return handles_of<Cell<CellFormat::whole_stride<double>>>(function);
}

}  // namespace

void merge_cells(std::vector<std::int64_t>& words, const CellForm& form,
                 const std::exception_ptr& fault, MPI_Comm comm) {
  const auto stride = static_cast<unsigned>(form.stride);
  const std::size_t count = words.size() / stride;
  const Handles handles = handles_of<Agreement>(function);
  Agreement all{form, false, fault ? rank_in(function, comm) : -1};
  allreduce(function, &all, 1, handles, comm);
  if (fault) std::rethrow_exception(fault);
  if (all.faulty_rank >= 0) {
    refuse<std::runtime_error>(function,
                               "the ExactScatter of rank " + std::to_string(all.faulty_rank) +
                                   " has terms that it could not add; that rank's error says why");
  }
  if (all.differs) {
    refuse(function, "the ranks' ExactScatters differ in their type, extents or largest magnitude");
  }

  for (std::size_t i = 0; i < count; ++i) carry(&words[i * stride], stride);
  allreduce(function, words.data(), count, cell_handles(stride), comm);
  for (std::size_t i = 0; i < count; ++i) {
    if ((words[(i + 1) * stride - 1] & overflow_flag) != 0) {
      refuse<std::runtime_error>(
          function, "cell " + std::to_string(i) + " of the ExactScatter has more than 2^30 terms");
    }
  }
}

}  // namespace ReduceX::Impl::Mpi
