#pragma once

#include <ReduceX/Errors.hpp>
#include <ReduceX/Macros.hpp>
#include <ReduceX/kokkos/Compatibility.hpp>

namespace ReduceX::Impl {

/// What a kernel could not do. It cannot throw, so it leaves a note for the host.
enum class Fault {
  cell_out_of_range,
  index_out_of_range,
  index_not_whole,
  wrong_indices,
  term_too_large,
  value_changed,
  other_window,
  too_many_terms,
  kinds
};

/// The set of faults that have happened, with the first example of each.
struct FaultNotes {
  struct Example {
    std::uint64_t index;
    double value;
  };
  std::uint64_t kinds;
  Example example[static_cast<int>(Fault::kinds)];

  KOKKOS_FUNCTION void note(Fault fault, std::uint64_t index, double value = 0) {
    const std::uint64_t bit = std::uint64_t{1} << static_cast<int>(fault);
    if ((Kokkos::atomic_fetch_or(&kinds, bit) & bit) == 0)
      example[static_cast<int>(fault)] = {index, value};
  }
};

/// What a message says of a set of cells.
struct Subject {
  std::string where;  ///< The function and the label, which begin it.
  const char* noun;   ///< What its user calls one of them.
  std::uint64_t count;
  double largest = 0;  ///< The bound on a term, if there is one.
};

/// Throws std::runtime_error for the first fault that is noted.
void throw_faults(const FaultNotes& notes, const Subject& subject);

/// Throws std::runtime_error, saying that the cells, of `cell_bytes` each, cannot be allocated.
[[noreturn]] void refuse_allocation(const Subject& subject, std::size_t cell_bytes);

/// A zeroed View of `per_cell` elements for each cell.
template <class View>
View allocate_cells(const std::string& label, std::size_t per_cell, const Subject& subject) {
  const std::size_t cell_bytes = per_cell * sizeof(typename View::value_type);
  if (subject.count > (std::uint64_t{1} << 62) / cell_bytes) refuse_allocation(subject, cell_bytes);
  try {
    return View(label, subject.count * per_cell);
  } catch (const std::exception&) {
    refuse_allocation(subject, cell_bytes);
  }
}

/// Keeps code that cannot reach `MemorySpace` away from it: the host's from a GPU's, or the
/// reverse.
template <class MemorySpace>
struct Guard {
#ifdef REDUCEX_IMPL_HAS_GPU
  static constexpr bool from_host =
      Kokkos::SpaceAccessibility<Kokkos::HostSpace, MemorySpace>::accessible;
  static constexpr bool from_device =
      Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, MemorySpace>::accessible;
  using FlagSpace =
      std::conditional_t<from_device, Kokkos::HostSpace, Kokkos::SharedHostPinnedSpace>;
#else
  static constexpr bool from_host = true;
  static constexpr bool from_device = true;
  using FlagSpace = Kokkos::HostSpace;
#endif

  int* strayed = nullptr;  ///< In FlagSpace.

  /// Whether the caller can reach the memory. If not, that is noted.
  KOKKOS_FORCEINLINE_FUNCTION bool admits() const {
    if (REDUCEX_IMPL_DEVICE_PASS ? from_device : from_host) return true;
    if (strayed != nullptr) *static_cast<volatile int*>(strayed) = 1;
    return false;
  }
};

/// The notes of one set of cells, in the memory space of those.
template <class MemorySpace>
class Faults {
  using Own = Guard<MemorySpace>;

 public:
  Faults() = default;
  explicit Faults(const std::string& label) : m_notes(label + " faults") {
    if (!Own::from_host || !Own::from_device) m_strayed = decltype(m_strayed)(label + " strays");
  }

  KOKKOS_FUNCTION FaultNotes* notes() const { return m_notes.data(); }
  Own guard() const { return {m_strayed.data()}; }

  template <class ExecutionSpace>
  void clear(const ExecutionSpace& space) const {
    if (notes() != nullptr) Kokkos::deep_copy(space, m_notes, FaultNotes{});
    if (m_strayed.data() != nullptr) m_strayed() = 0;
  }

  void check_strays(const Subject& subject) const {
    if (m_strayed.data() != nullptr && m_strayed() != 0)
      refuse<std::runtime_error>(
          subject.where, std::string("its ") + subject.noun + "s are in " + MemorySpace::name() +
                             " memory, and were used by code that cannot access that; add to them "
                             "in a kernel of their own execution space");
  }

  /// Waits for `space`, and throws if any is noted.
  template <class ExecutionSpace>
  void check(const ExecutionSpace& space, const Subject& subject) const {
    if (notes() == nullptr) return;
    FaultNotes copy{};
    Kokkos::deep_copy(space, Kokkos::View<FaultNotes, Kokkos::HostSpace>(&copy), m_notes);
    space.fence();
    check_strays(subject);
    throw_faults(copy, subject);
  }

 private:
  Kokkos::View<FaultNotes, MemorySpace> m_notes;
  Kokkos::View<int, typename Own::FlagSpace> m_strayed;
};

}  // namespace ReduceX::Impl
