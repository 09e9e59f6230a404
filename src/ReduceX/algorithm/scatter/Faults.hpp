#pragma once

#include <ReduceX/Errors.hpp>
#include <ReduceX/Meta.hpp>
#include <ReduceX/backend/Home.hpp>
#include <functional>

namespace ReduceX::Impl {

/// What a kernel could not do. It cannot throw, so it leaves a note for the host.
enum class Fault {
  strayed,
  cell_out_of_range,
  index_out_of_range,
  index_not_whole,
  wrong_indices,
  wrong_row,
  value_changed,
  sum_too_large,
  foreign_packet,
  out_of_memory,
  in_doubt,
  kinds
};

/// The set of faults that have happened, with the first example of each.
struct FaultNotes {
  /// Set in `kinds` from when a drain has met a fault until the host has thrown that.
  static constexpr std::uint64_t held = std::uint64_t{1} << 63;

  std::uint64_t kinds;
  struct {
    std::uint64_t index;
    double value;
  } example[static_cast<int>(Fault::kinds)];

  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t bit(Fault fault) {
    return std::uint64_t{1} << static_cast<int>(fault);
  }
  /// Whether the sums as they stand cannot be trusted.
  KOKKOS_FORCEINLINE_FUNCTION bool has_any() const { return (Impl::peek(kinds) & ~held) != 0; }

  /// What is missing from a source's cells is missing from those that they are added to.
  KOKKOS_FUNCTION void inherit(const FaultNotes& source) {
    for (int k = 0; k < static_cast<int>(Fault::in_doubt) && source.has_any(); ++k) {
      if ((source.kinds >> k & 1) != 0)
        note(static_cast<Fault>(k), source.example[k].index, source.example[k].value);
    }
  }

  __attribute__((cold)) REDUCEX_IMPL_CALL_ON_HOST void note(Fault fault, std::uint64_t index = 0,
                                                            double value = 0) {
    if ((Kokkos::atomic_fetch_or(Impl::in_global(&kinds), bit(fault)) & bit(fault)) == 0)
      example[static_cast<int>(fault)] = {index, value};
  }
};

/// What a message says of a set of cells.
struct Subject {
  std::string where;  ///< The function and the label, which begin it.
  const char* noun;   ///< What its user calls one of them.
  std::uint64_t count;
  const char* memory = "";
};

/// Throws std::runtime_error for the first fault that is noted.
void throw_faults(const FaultNotes& notes, const Subject& subject);

/// Calls `allocate()` for cells of `cell_bytes` each, and throws std::runtime_error in words if
/// that fails. A count that was negative throws std::invalid_argument.
void allocate_cells(const Subject& subject, std::size_t cell_bytes,
                    const std::function<void()>& allocate);

/// The label of a buffer that belongs to the user's object with this label.
inline std::string buffer_label(const char* buffer, const std::string& label) {
  return std::string("ReduceX::") + buffer + " of " + label;
}

}  // namespace ReduceX::Impl
