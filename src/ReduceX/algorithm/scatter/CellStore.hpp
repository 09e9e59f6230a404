#pragma once

// Kernels over all of a scatter's cells.

#include <ReduceX/algorithm/scatter/Cells.hpp>
#include <ReduceX/algorithm/scatter/Shape.hpp>
#include <optional>

namespace ReduceX::Impl {

template <class T>
struct MergeCells {
  Cells<T> to, from;
  KOKKOS_FUNCTION void operator()(std::uint64_t i) const { to.add_cell(i, from, i); }
};

template <class T>
struct CheckCells {
  Cells<T> cells;
  KOKKOS_FUNCTION void operator()(std::uint64_t i) const {
    if (!cells.is_within_limit(i)) cells.note(Fault::too_many_terms, i);
  }
};

template <class T>
struct RoundCells {
  Cells<T> cells;
  T* values;
  Shape shape;
  bool adds;
  KOKKOS_FUNCTION void operator()(std::uint64_t i) const {
    if (cells.faults->kinds != 0) return;
    T& value = values[shape.offset(i)];
    value = cells.round(i, adds ? value : 0);
  }
};

template <class T>
struct FindRounded {
  Cells<T> cells;
  KOKKOS_FUNCTION void operator()(std::uint64_t i, int& any) const {
    if ((cells.flags(i) & cells.rounded_flag) != 0) any = 1;
  }
};

/// Owns exact cells and their faults, and runs the kernels over all of them, for an ExactScatter or
/// a BinnedReduction. Each `subject` begins a message.
template <class T, class MemorySpace>
struct CellStore {
  using Words = Kokkos::View<std::int64_t*, MemorySpace>;

  Shape shape;
  Faults<MemorySpace> faults;
  Words words;
  Cells<T> cells;

  CellStore() = default;
  CellStore(const std::string& label, const Shape& extents, const Subject& subject,
            std::optional<double> largest = {})
      : shape(extents), faults(label) {
    if (largest) {
      if (!(*largest > 0 && *largest <= std::numeric_limits<T>::max() &&
            static_cast<T>(*largest) > 0))
        refuse(subject.where,
               "the LargestMagnitude must be positive, and finite in the scatter's type");
      cells.narrow_to(static_cast<T>(*largest));
    }
    words = Impl::allocate_cells<Words>(label, cells.stride, subject);
    cells.words = words.data();
    cells.faults = faults.notes();
    cells.count = shape.size();
  }

  /// Calls `launch(policy)` with a policy over all cells, if `space` can reach them.
  template <class Instance, class Launch>
  void over_all([[maybe_unused]] const Instance& space, [[maybe_unused]] const Subject& subject,
                [[maybe_unused]] const Launch& launch) const {
    if constexpr (Kokkos::SpaceAccessibility<Instance, MemorySpace>::accessible) {
      launch(Kokkos::RangePolicy<Instance, Kokkos::IndexType<std::int64_t>>(
          space, 0, static_cast<std::int64_t>(cells.count)));
    } else {
      refuse(subject.where, std::string("the instance is of ") + Instance::name() +
                                ", which cannot access cells in " + MemorySpace::name() +
                                " memory");
    }
  }

  template <class Instance, class View>
  void round_into(const Instance& space, const View& view, bool adds,
                  const Subject& subject) const {
    const Shape target = Shape::of(view);
    shape.require_fit(target, subject.where);
    faults.check_strays(subject);
    over_all(space, subject, [&](const auto& all) {
      Kokkos::parallel_for("ReduceX::ExactScatter::check", all, CheckCells<T>{cells});
      Kokkos::parallel_for("ReduceX::ExactScatter::round_into", all,
                           RoundCells<T>{cells, view.data(), target, adds});
    });
    faults.check(space, subject);
  }

  template <class Instance>
  void reset(const Instance& space) const {
    Kokkos::deep_copy(space, words, 0);
    faults.clear(space);
  }
};

}  // namespace ReduceX::Impl
