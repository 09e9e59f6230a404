#pragma once

// Kernels over all of a scatter's cells.

#include <ReduceX/scatter/Cells.hpp>
#include <ReduceX/scatter/Shape.hpp>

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

}  // namespace ReduceX::Impl
