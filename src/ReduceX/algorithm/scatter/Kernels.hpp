#pragma once

// Kernels over all of a scatter's cells.

#include <ReduceX/algorithm/scatter/Cells.hpp>

namespace ReduceX::Impl {

/// A survey only looks for doubts, so that a refusal comes before anything is written.
enum class Sweep { survey, round, drain, reset };

/// One thread of a drain or a reset calls this. The drain's other threads may be reading `kinds`
/// meanwhile, but only ask whether it is zero, which a drain does not change.
KOKKOS_INLINE_FUNCTION void end_step(Notes& notes, Report& report, bool is_drain) {
  Usage& usage = notes.usage;
  if (usage.favoured != 0 || usage.rows_apart > 0) report.last = usage;
  if (notes.faults.has_any()) {
    const bool was_held = (notes.faults.kinds & FaultNotes::held) != 0;
    if (is_drain && !was_held) report.held = notes;
    *static_cast<volatile std::uint64_t*>(&notes.faults.kinds) =
        is_drain || was_held ? FaultNotes::held : 0;
  }
  usage.flags = usage.claims = usage.losers = 0, usage.rows_apart = 0;
}

/// Another instance's kernel may be noting a fault meanwhile.
struct ReleaseDrains {
  std::uint64_t* kinds;
  KOKKOS_FUNCTION void operator()(std::uint64_t /*only*/) const {
    Kokkos::atomic_fetch_and(kinds, ~FaultNotes::held);
  }
};

/// The View that sums are rounded into, and an order in which to visit both.
template <class T>
struct Target {
  T* values;
  bool adds;
  Numbering numbering;
  std::uint64_t row_step, column_step;  ///< Those of the View, if it `is_linear` in both.
  bool is_linear;
  Shape view;

  /// `cells` has the strides that lead to sums.
  static Target of(T* values, bool adds, Numbering numbering, const Shape& cells,
                   unsigned components, const Shape& view) {
    Target target{values, adds, numbering, 1, 1, view.rank == cells.rank || view.flat_step() != 0,
                  view};
    const Shape alike =
        view.rank == cells.rank ? view : cells.dense(false, cells.rank, view.flat_step());
    for (const bool checks : {false, true}) {
      for (unsigned d = 0; d < cells.rank; ++d) {
        const std::uint64_t from = cells.stride[d], to = alike.stride[d] * components;
        if (cells.extent[d] <= 1) continue;
        if (checks)
          target.is_linear &= to == numbering.offset(from, target.row_step, target.column_step);
        if (!checks && (from == 1 || from == 1U << numbering.bits))
          (from >> numbering.bits != 0 ? target.row_step : target.column_step) = to;
      }
    }
    return target;
  }
};

/// An index takes a `grain` of sums, or one if the View's order differs. A fault stops all stores.
template <class T, class Memory, Sweep What>
struct SweepSums {
  using Own = Cells<T, Memory>;
  Own cells;
  Target<T> target;
  std::uint64_t count, threads;

  KOKKOS_FUNCTION void operator()(std::uint64_t i) const {
    Notes& notes = cells.base->notes;
    if (What >= Sweep::drain && !Own::on_host && i == 0)
      Impl::end_step(notes, *cells.report, What == Sweep::drain);
    if constexpr (What == Sweep::survey) {
      for (; i < count && notes.usage.may_have_bounds(); i += threads) visit(i, true);
    } else if (i < count) {
      // A GPU starts at the end, which the kernel that added is likelier to have left in the cache.
      visit(Own::on_host ? i : count - 1 - i, What != Sweep::reset && notes.faults.kinds == 0);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void visit(std::uint64_t i, bool rounds) const {
    constexpr std::uint64_t grain = Own::Kind::grain;
    std::uint64_t sum = i * grain,
                  at = target.numbering.offset(sum, target.row_step, target.column_step);
    auto length = static_cast<unsigned>(
        grain == 1 || target.numbering.rows - sum > grain ? grain : target.numbering.rows - sum);
    if (!target.is_linear) {
      sum = cells.base->sum_of(i / cells.components) + i % cells.components, length = 1;
      at = target.view.offset(i / cells.components) * cells.components + i % cells.components;
    }
    if (target.numbering.column(sum) >= target.numbering.columns) return;
    if (rounds)
      cells.all().round(sum, length, target.values + at, target.row_step, target.adds,
                        What != Sweep::survey);
    if (What >= Sweep::drain) cells.all().clear(sum, length, /*ends_step=*/true);
  }
};

/// Adds each cell of `from` to that of `to` with its indices or, at another rank, with its number.
template <class T, class Memory>
struct MergeCells {
  Cells<T, Memory> to, from;

  KOKKOS_FUNCTION void operator()(std::uint64_t cell) const {
    const Shape &to_shape = to.base->shape, &from_shape = from.base->shape;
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

}  // namespace ReduceX::Impl
