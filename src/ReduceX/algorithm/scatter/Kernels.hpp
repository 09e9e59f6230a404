#pragma once

// Kernels over all of a scatter's cells.

#include <ReduceX/algorithm/scatter/Cells.hpp>

namespace ReduceX::Impl {

/// What kernels that end a step tell the host, which reads it without waiting for them.
struct Report {
  FaultNotes faults;        ///< Those of the first drain that met any.
  std::uint64_t wide_sums;  ///< The most of any step that crowded the pool.
};

/// One thread of a drain or a reset calls this. The drain's other threads are reading `kinds`
/// meanwhile, but only ask whether it is zero, which a drain does not change.
template <class T>
KOKKOS_FUNCTION void end_step(const Cells<T>& cells, Report* report, bool is_drain) {
  FaultNotes& notes = *cells.faults();
  if (cells.has_levels && cells.levels.pool->is_crowded(notes.wide_sums)) {
    volatile std::uint64_t& most = report->wide_sums;
    if (notes.wide_sums > most) most = notes.wide_sums;
  }
  if (notes.has_any()) {
    const bool was_held = (notes.read() & notes.held) != 0;
    if (is_drain && !was_held) report->faults = notes;
    *static_cast<volatile std::uint64_t*>(&notes.kinds) = is_drain || was_held ? notes.held : 0;
  }
  notes.wide_sums = 0;
}

/// Writes nothing to the View after a fault.
template <class T, bool Drain>
struct RoundSums {
  Cells<T> cells;
  Report* report;
  T* values;
  Shape shape, target;
  bool same_order, adds;

  KOKKOS_FUNCTION void operator()(std::uint64_t i) const {
    if (Drain && i == 0) Impl::end_step(cells, report, true);
    if (i >= cells.sums()) return;
    if (REDUCEX_IMPL_UNLIKELY(cells.faults()->kinds != 0)) {
      if constexpr (Drain) cells.discard(i);
      return;
    }
    std::uint64_t sum = i, at = i;
    if (!same_order) {
      const std::uint64_t cell = i / cells.components, component = i % cells.components;
      sum = shape.offset(cell) * cells.components + component;
      at = target.offset(cell) * cells.components + component;
    }
    using Bits = typename Cells<T>::Bits;
    values[at] = cells.template round<Drain>(sum, adds ? bit_cast<Bits>(values[at]) : 0);
  }
};

template <class T>
struct ResetSums {
  Cells<T> cells;
  Report* report;
  KOKKOS_FUNCTION void operator()(std::uint64_t i) const {
    if (i == 0) Impl::end_step(cells, report, false);
    if (i < cells.sums()) cells.discard(i);
  }
};

/// Adds each cell of `from` to the one with the same indices, if `to` has that. With another rank,
/// the two have as many cells.
template <class T>
struct MergeCells {
  Cells<T> to, from;
  Shape to_shape, from_shape;

  KOKKOS_FUNCTION void operator()(std::uint64_t cell) const {
    std::uint64_t target = 0, step = 1, rest = cell;
    for (unsigned d = to_shape.rank == from_shape.rank ? to_shape.rank : 0; d-- > 0;) {
      const std::uint64_t index = rest % from_shape.extent[d];
      if (index >= to_shape.extent[d]) return;
      target += index * step;
      step *= to_shape.extent[d];
      rest /= from_shape.extent[d];
    }
    to.add_cell(target + rest, from, cell);
  }
};

template <class T>
struct FindRounded {
  Cells<T> cells;
  KOKKOS_FUNCTION void operator()(std::uint64_t i, int& any) const {
    if (cells.has_levels) return;
    if ((cells.digits.flags(i) & cells.digits.rounded_flag) != 0) any = 1;
  }
};

}  // namespace ReduceX::Impl
