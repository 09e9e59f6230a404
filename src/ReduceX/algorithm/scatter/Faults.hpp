#pragma once

#include <ReduceX/Errors.hpp>
#include <ReduceX/Macros.hpp>
#include <ReduceX/backend/Home.hpp>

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
  sum_too_large,
  pool_ran_out,
  source_ran_out,
  foreign_packet,
  kinds
};

/// The set of faults that have happened, with the first example of each.
struct FaultNotes {
  struct Example {
    std::uint64_t index;
    double value;
  };
  /// Set in `kinds` from when a drain has met a fault until the host has thrown that.
  static constexpr std::uint64_t held = std::uint64_t{1} << 63;

  std::uint64_t kinds;
  std::uint64_t wide_sums;  ///< How many have asked for a place in the pool.
  Example example[static_cast<int>(Fault::kinds)];

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t read() const {
    return *static_cast<const volatile std::uint64_t*>(&kinds);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool has(Fault fault) const {
    return (read() >> static_cast<int>(fault) & 1) != 0;
  }
  /// Whether the sums as they stand lack a term.
  KOKKOS_FORCEINLINE_FUNCTION bool has_any() const { return (read() & ~held) != 0; }

  /// What is missing from a source's cells is missing from those that they are added to.
  KOKKOS_FUNCTION void inherit(const FaultNotes& source) {
    if (&source == this || !source.has_any()) return;
    for (int kind = 0; kind < static_cast<int>(Fault::kinds); ++kind) {
      const auto fault = static_cast<Fault>(kind);
      if (!source.has(fault)) continue;
      note(fault == Fault::pool_ran_out ? Fault::source_ran_out : fault, source.example[kind].index,
           source.example[kind].value);
    }
  }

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

/// Calls `allocate()` for cells of `cell_bytes` each, and words the error if that fails.
template <class Allocate>
void allocate_cells(const Subject& subject, std::size_t cell_bytes, const Allocate& allocate) {
  if (subject.count > (std::uint64_t{1} << 62) / cell_bytes) refuse_allocation(subject, cell_bytes);
  try {
    allocate();
  } catch (const std::exception&) {
    refuse_allocation(subject, cell_bytes);
  }
}

/// The label of a buffer that belongs to the user's object with this label.
inline std::string buffer_label(const char* buffer, const std::string& label) {
  return std::string("ReduceX::") + buffer + " of " + label;
}

/// Waits for `space`, and returns the value of a View of rank 0.
template <class Instance, class View>
auto fetch(const Instance& space, const View& view) {
  typename View::non_const_value_type copy{};
  Kokkos::deep_copy(space, Kokkos::View<decltype(copy), Kokkos::HostSpace>(&copy), view);
  space.fence();
  return copy;
}

/// The reverse, which waits for all instances.
template <class View>
void put(const View& view, typename View::value_type value) {
  Kokkos::deep_copy(view, Kokkos::View<decltype(value), Kokkos::HostSpace>(&value));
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

#else
  static constexpr bool from_host = true;
  static constexpr bool from_device = true;

#endif

  int* strayed = nullptr;  ///< In memory that the stray can reach.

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
  Faults(const typename MemorySpace::execution_space& space, const std::string& label)
      : m_notes(Unseen::zeros<decltype(m_notes)>(space, buffer_label("faults", label))) {
    if (!Own::from_host || !Own::from_device) m_strayed = make_beacon<int, !Own::from_device>();
  }

  FaultNotes* notes() const { return m_notes.data(); }
  Own guard() const { return {m_strayed.get()}; }

  template <class Instance>
  void clear(const Instance& space) const {
    Unseen::fill(space, m_notes);
  }

  /// Waits for `space`.
  template <class Instance>
  FaultNotes read(const Instance& space) const {
    return notes() == nullptr ? FaultNotes{} : Impl::fetch(space, m_notes);
  }
  void write(const FaultNotes& notes) const { Impl::put(m_notes, notes); }

  bool has_strays() const { return m_strayed && *static_cast<volatile int*>(m_strayed.get()) != 0; }
  void forget_strays() const {
    if (m_strayed) *m_strayed = 0;
  }
  [[noreturn]] static void refuse_strays(const Subject& subject) {
    refuse<std::runtime_error>(
        subject.where, std::string("its ") + subject.noun + "s are in " + MemorySpace::name() +
                           " memory, and were used by code that cannot access that; add to them "
                           "in a kernel of their own execution space");
  }

 private:
  Kokkos::View<FaultNotes, MemorySpace> m_notes;
  std::shared_ptr<int> m_strayed;
};

}  // namespace ReduceX::Impl
