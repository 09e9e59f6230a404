#pragma once

#include <Kokkos_Core.hpp>
#include <string>

namespace ReduceX::Impl {

/// What a kernel could not do. It cannot throw, so it leaves a note for the host.
enum class Fault {
  cell_out_of_range,
  index_out_of_range,
  wrong_indices,
  term_too_large,
  other_window,
  too_many_terms,
  kinds
};

/// The set of faults that have happened, with one example of each.
struct FaultNotes {
  std::uint64_t kinds;
  std::uint64_t example[static_cast<int>(Fault::kinds)];

  KOKKOS_FUNCTION void note(Fault fault, std::uint64_t value) {
    Kokkos::atomic_fetch_or(&kinds, std::uint64_t{1} << static_cast<int>(fault));
    Kokkos::atomic_exchange(&example[static_cast<int>(fault)], value);
  }
};

/// Throws std::runtime_error for the first fault that is noted. `where` begins the message.
void throw_faults(const FaultNotes& notes, std::uint64_t cells, const std::string& where);

/// Throws std::runtime_error, saying that `count` cells of `cell_bytes` cannot be allocated.
[[noreturn]] void refuse_allocation(const std::string& where, std::uint64_t count,
                                    std::size_t cell_bytes);

/// A zeroed View of `per_cell` elements for each of `count` cells.
template <class View>
View allocate_cells(const std::string& label, std::uint64_t count, std::size_t per_cell,
                    const std::string& where) {
  const std::size_t cell_bytes = per_cell * sizeof(typename View::value_type);
  if (count > (std::uint64_t{1} << 62) / cell_bytes) refuse_allocation(where, count, cell_bytes);
  try {
    return View(label, count * per_cell);
  } catch (const std::exception&) {
    refuse_allocation(where, count, cell_bytes);
  }
}

/// The notes of one set of cells, in the memory space of those.
template <class MemorySpace>
class Faults {
 public:
  Faults() = default;
  explicit Faults(const std::string& label) : m_notes(label + " faults") {}

  KOKKOS_FUNCTION FaultNotes* notes() const { return m_notes.data(); }

  template <class ExecutionSpace>
  void clear(const ExecutionSpace& space) const {
    if (notes() != nullptr) Kokkos::deep_copy(space, m_notes, FaultNotes{});
  }

  /// Waits for `space`, and throws if any is noted.
  template <class ExecutionSpace>
  void check(const ExecutionSpace& space, std::uint64_t cells, const std::string& where) const {
    if (notes() == nullptr) return;
    FaultNotes copy{};
    Kokkos::deep_copy(space, Kokkos::View<FaultNotes, Kokkos::HostSpace>(&copy), m_notes);
    space.fence();
    throw_faults(copy, cells, where);
  }

 private:
  Kokkos::View<FaultNotes, MemorySpace> m_notes;
};

}  // namespace ReduceX::Impl
