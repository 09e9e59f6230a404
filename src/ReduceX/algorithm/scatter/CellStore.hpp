#pragma once

#include <ReduceX/algorithm/scatter/Kernels.hpp>
#include <algorithm>
#include <optional>

namespace ReduceX::Impl {

/// Which cells a store is to have.
struct CellForm {
  Shape shape;
  bool column_major = false;  ///< The order of storage, which a store gives to the shape's strides.
  unsigned components = 1;
  std::optional<double> largest = {};            ///< For the compact form.
  std::optional<std::uint64_t> wide_cells = {};  ///< Without it, there is one for each cell.
  bool of_bins = false;                          ///< Digits for the whole range, and no levels.
};

/// Owns exact cells, their pool and their faults, and runs the kernels over all of them, for an
/// ExactScatter or a BinnedReduction. Each `function` begins a message.
template <class T, class MemorySpace>
class CellStore {
  using Default = Kokkos::DefaultExecutionSpace;
  static constexpr bool is_on_gpu = !std::is_same_v<Default, Kokkos::DefaultHostExecutionSpace> &&
                                    Kokkos::SpaceAccessibility<Default, MemorySpace>::accessible;

 public:
  CellStore() = default;
  CellStore(const char* function, const std::string& label, const CellForm& form,
            Home<MemorySpace> home)
      : m_label(label), m_form(form), m_home(home), m_faults(home.instance(), label) {
    // Neighbouring lanes mostly take one component of neighbouring particles.
    const bool of_vectors = form.shape.rank == 2 && form.shape.extent[1] <= 8 && is_on_gpu;
    m_form.shape = form.shape.dense(form.column_major || of_vectors);
    m_cells.size = form.shape.size();
    m_cells.components = form.components;
    m_cells.digits.faults = m_faults.notes();
    m_cells.has_levels = !form.largest && !form.of_bins;
    if (const auto largest = form.largest) {
      if (!(*largest > 0 && *largest <= std::numeric_limits<T>::max() &&
            static_cast<T>(*largest) > 0))
        refuse(subject(function).where,
               "the LargestMagnitude must be positive, and finite in the scatter's type");
      m_cells.digits.narrow_to(static_cast<T>(*largest));
    }
    m_cells.find_plain_terms();
    const std::uint64_t wide = std::min(form.wide_cells.value_or(m_cells.size), m_cells.size);
    allocate_cells(subject(function), bytes_with(wide), [&] { allocate(wide); });
  }

  const std::string& label() const { return m_label; }
  const CellForm& form() const { return m_form; }
  Home<MemorySpace> home() const { return m_home; }
  const Cells<T>& cells() const { return m_cells; }
  Guard<MemorySpace> guard() const { return m_faults.guard(); }
  std::uint64_t wide_cells() const { return m_pool.pool().slots / m_cells.components; }
  std::size_t bytes_per_cell() const { return bytes_with(wide_cells()); }

  Subject subject(const char* function) const {
    return {function + (" \"" + m_label + "\""), m_form.of_bins ? "bin" : "cell", m_cells.size,
            bit_cast<T>(m_cells.digits.largest)};
  }

  /// Whether the cells, if there are any, are on the device of `space`.
  template <class Instance>
  bool is_at(const Instance& space) const {
    return m_cells.faults() == nullptr || m_home.of_instance(space).device() == m_home.device();
  }

  /// Calls `launch(space)` if there are cells. Throws if `space` cannot reach them.
  template <class Instance, class Launch>
  void run([[maybe_unused]] const Instance& space, const char* function,
           [[maybe_unused]] const Launch& launch) const {
    if constexpr (!Kokkos::SpaceAccessibility<Instance, MemorySpace>::accessible) {
      refuse(subject(function).where, std::string("the instance is of ") + Instance::name() +
                                          ", which cannot access cells in " + MemorySpace::name() +
                                          " memory");
    } else if (!is_at(space)) {
      refuse(subject(function).where,
             "the instance is on device " + std::to_string(m_home.of_instance(space).device()) +
                 ", and the cells are on device " + std::to_string(m_home.device()) +
                 "; make the scatter from a View of the instance's device");
    } else if (m_cells.faults() != nullptr) {
      launch(space);
    }
  }

  /// Over `count` indices, and at least one.
  template <class Instance, class Kernel>
  void for_each(const Instance& space, const char* function, std::uint64_t count,
                const Kernel& kernel) const {
    run(space, function,
        [&](const auto& own) { Unseen::loop(own, std::max<std::uint64_t>(count, 1), kernel); });
  }

  /// Waits.
  template <class Instance, class View>
  void round_into(const Instance& space, const char* function, const View& view, bool adds) {
    const auto kernel = rounding<false>(function, view, adds);
    if (!m_faults.has_strays()) for_each(space, function, m_cells.sums(), kernel);
    check(space, function);
  }

  /// Waits only to grow the pool, or to throw. It leaves the cells zero even if it throws a fault.
  template <class Instance, class View>
  void drain_into(const Instance& space, const char* function, const View& view, bool adds) {
    const auto kernel = rounding<true>(function, view, adds);
    if (m_faults.has_strays()) {
      reset(space, function);
      m_faults.refuse_strays(subject(function));
    }
    end_step(space, function, kernel);
  }

  template <class Instance>
  void reset(const Instance& space, const char* function) {
    m_faults.forget_strays();
    end_step(space, function, ResetSums<T>{m_cells, m_report.get()});
  }

  /// Waits, and throws what an earlier drain has met, or else any fault since the last reset.
  /// Returns how many sums are wide.
  template <class Instance>
  std::uint64_t check(const Instance& space, const char* function) {
    const FaultNotes notes = m_faults.read(space);
    make_room(notes.wide_sums);
    throw_held(function);
    if (m_faults.has_strays()) m_faults.refuse_strays(subject(function));
    throw_worded(notes, function);
    return notes.wide_sums;
  }

  /// Waits, and grows the pool if so many more wide sums would crowd it.
  template <class Instance>
  void expect_wide(const Instance& space, std::uint64_t more) {
    if (more != 0) make_room(m_faults.read(space).wide_sums + more);
  }

  /// Throws, once, a fault that a drain is known to have met.
  void throw_held(const char* function) {
    if (!has_held()) return;
    Kokkos::fence();
    FaultNotes notes = m_faults.read(m_home.instance());
    notes.kinds &= ~FaultNotes::held;
    m_faults.write(notes);
    const FaultNotes met = std::exchange(m_report->faults, {});
    make_room(0);
    throw_worded(met, function);
  }

  /// Grows the pool if so many wide sums, or those that a step has reported, would crowd it.
  void make_room(std::uint64_t wide_sums) {
    if (!m_report) return;
    const std::uint64_t reported = *static_cast<volatile std::uint64_t*>(&m_report->wide_sums);
    wide_sums = std::max(wide_sums, reported);
    if (!m_pool.pool().is_crowded(wide_sums)) return;
    try {
      m_pool.replace(
          round_up(std::max(4 * wide_sums, 2 * m_pool.pool().slots), m_cells.components));
    } catch (const std::exception&) {
      m_report->wide_sums = 0;  // The old pool may yet do. If it does not, that is a fault.
    }
  }

 private:
  unsigned front_words() const {
    return m_cells.has_levels ? Levels<T>::count : m_cells.digits.stride;
  }

  std::size_t bytes_with(std::uint64_t wide) const {
    const std::size_t front = front_words() * sizeof(std::uint64_t) * m_cells.components;
    const std::size_t each = m_pool.bytes_per_slot(wide == m_cells.size) * m_cells.components;
    if (!m_cells.has_levels || wide == m_cells.size) return front + (m_cells.has_levels ? each : 0);
    return front + (wide * each + m_cells.size - 1) / m_cells.size;
  }

  void allocate(std::uint64_t wide) {
    const auto space = m_home.instance();
    m_words = Unseen::zeros<decltype(m_words)>(space, buffer_label("cells", m_label),
                                               m_cells.sums() * front_words());
    if (!m_form.of_bins)
      m_report = make_beacon<Report, !std::is_same_v<MemorySpace, Kokkos::HostSpace>>();
    m_stored = decltype(m_stored)(
        Kokkos::view_alloc(space, buffer_label("layout", m_label), Kokkos::WithoutInitializing));
    m_cells.stored = m_stored.data();
    m_cells.is_flat = m_form.shape.is_flat();
    m_cells.digits.words = m_words.data();
    if (m_cells.has_levels) {
      m_pool = {m_home, m_label, m_cells.sums(), wide * m_cells.components, m_faults.notes()};
      // A CPU wants a sum's levels in one cache line, and a GPU each level of a warp's sums.
      constexpr bool together = !is_on_gpu;
      m_cells.levels = {m_words.data(), together ? Levels<T>::count : 1,
                        together ? 1 : m_cells.sums(), m_pool.address(),
                        &m_stored.data()->cells.levels};
    }
    Impl::put(m_stored, {m_cells, m_form.shape});
  }

  template <bool Drain, class View>
  RoundSums<T, Drain> rounding(const char* function, const View& view, bool adds) const {
    const Shape target = Shape::of(view);
    m_form.shape.require_fit(target, [&] { return subject(function); });
    return {m_cells,      m_report.get(), reinterpret_cast<T*>(view.data()),
            m_form.shape, target,         m_form.shape.has_offsets_of(target),
            adds};
  }

  bool has_held() const { return m_report && m_report->faults.has_any(); }

  /// A fault that this very kernel meets is left for the next call, on a host as on a GPU.
  template <class Instance, class Kernel>
  void end_step(const Instance& space, const char* function, const Kernel& kernel) {
    const bool was_held = has_held();
    for_each(space, function, m_cells.sums(), kernel);
    was_held ? throw_held(function) : make_room(0);
  }

  /// Kernels note sums and slots, but users know cells.
  void throw_worded(FaultNotes notes, const char* function) const {
    if (!notes.has_any()) return;
    const auto index = [&](Fault fault) -> auto& { return notes.example[int(fault)].index; };
    index(Fault::term_too_large) =
        m_form.shape.flat_number(index(Fault::term_too_large) / m_cells.components);
    index(Fault::pool_ran_out) =
        std::min(m_cells.size, 2 * notes.wide_sums / m_cells.components + 1);
    throw_faults(notes, subject(function));
  }

  std::string m_label;
  CellForm m_form;
  Home<MemorySpace> m_home;
  Faults<MemorySpace> m_faults;
  Kokkos::View<std::uint64_t*, MemorySpace> m_words;
  Kokkos::View<StoredCells<T>, MemorySpace> m_stored;
  std::shared_ptr<Report> m_report;
  PoolStore<T, MemorySpace> m_pool;
  Cells<T> m_cells;
};

}  // namespace ReduceX::Impl
