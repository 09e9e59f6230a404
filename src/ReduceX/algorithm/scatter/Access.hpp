#pragma once

// What `access()` gives, and one of its cells.

#include <ReduceX/algorithm/scatter/CellIndex.hpp>
#include <ReduceX/algorithm/scatter/Cells.hpp>
#include <ReduceX/reducer/KokkosComponents.hpp>
#include <ReduceX/reducer/Superaccumulator.hpp>

namespace ReduceX::Impl {

/// One cell of a scatter of T. If it does not exist, that has been noted, and it takes nothing.
template <class T, class MemorySpace>
class ScatterCell {
  using Parts = ComponentsOf<T>;
  using Scalar = typename Parts::Scalar;
  using Format = FloatFormat<Scalar>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION ScatterCell(const Cells<Scalar>& cells, Guard<MemorySpace> guard,
                                          bool exists, std::uint64_t place)
      : m_cells(cells), m_guard(guard), m_exists(exists), m_first(place * Parts::count) {}

  /// Each takes a term or an accumulator.
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(const U& more) const {
    add(more, false);
  }
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void operator-=(const U& less) const {
    add(less, true);
  }

  /// The sum, correctly rounded. It is NaN if any term could not be added since the last reset.
  KOKKOS_FUNCTION T round() const {
    const bool known = m_exists && m_guard.admits() && !m_cells.faults()->has_any();
    T result{};
    for (int c = 0; c < Parts::count; ++c) {
      Parts::set(result, c,
                 known ? m_cells.template round<false>(sum(c), 0)
                       : bit_cast<Scalar>(typename Format::Bits{Format::quiet_nan}));
    }
    return result;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t sum(int component) const {
    return m_first + static_cast<unsigned>(component);
  }

  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void add(const U& more, bool subtract) const {
    if (!m_exists || !m_guard.admits()) return;
    if constexpr (std::is_base_of_v<Superaccumulator<T>, U>) {
      const Superaccumulator<T>& sums = more;
      for (int c = 0; c < Parts::count; ++c) m_cells.add(sum(c), Sums::of(sums, c), subtract);
    } else if constexpr (holds_a_sum<U>) {
      Superaccumulator<T> converted;
      add(converted += more, subtract);
    } else {
      // As bits: under flush-to-zero, a GPU's negation drops a subnormal.
      const T term = Impl::exactly<T>(more);
      for (int c = 0; c < Parts::count; ++c) {
        m_cells.add(sum(c), bit_cast<typename Format::Bits>(Parts::get(term, c)) ^
                                (subtract ? Format::sign_bit : 0));
      }
    }
  }

  Cells<Scalar> m_cells;
  Guard<MemorySpace> m_guard;
  bool m_exists;
  std::uint64_t m_first;
};

/// All that a kernel needs of a scatter. It owns nothing, and serves while the cells live.
template <class T, class MemorySpace>
struct ScatterAccess {
  using Cell = ScatterCell<T, MemorySpace>;

  Cells<typename ComponentsOf<T>::Scalar> impl_cells;
  Guard<MemorySpace> impl_guard;
  Shape impl_shape;

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION Cell operator()(const Indices&... indices) const {
    std::uint64_t cell = 0, place = 0;
    const bool exists = impl_find(cell, place, indices...);
    return {impl_cells, impl_guard, exists, place};
  }

  /// The cell with this row-major number.
  KOKKOS_FORCEINLINE_FUNCTION Cell impl_at(std::uint64_t cell) const {
    const bool exists = impl_guard.admits() && impl_cells.has(cell);
    return {impl_cells, impl_guard, exists, exists ? impl_cells.place(cell) : 0};
  }

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION bool impl_find(std::uint64_t& cell, std::uint64_t& place,
                                             const Indices&... indices) const {
    static_assert(sizeof...(Indices) <= Shape::max_rank, "ReduceX::ExactScatter: too many indices");
    if (REDUCEX_IMPL_UNLIKELY(sizeof...(Indices) != impl_shape.rank)) {
      if (impl_guard.admits()) impl_cells.note(Fault::wrong_indices, sizeof...(Indices));
      return false;
    }
    const std::uint64_t each[] = {Impl::as_index(indices)..., 0};
    for (unsigned d = 0; d != sizeof...(Indices); ++d) {
      if (REDUCEX_IMPL_UNLIKELY(each[d] >= impl_shape.extent[d])) {
        if (impl_guard.admits()) impl_cells.note(Fault::index_out_of_range, each[d]);
        return false;
      }
      cell = cell * impl_shape.extent[d] + each[d];
      place += sizeof...(Indices) == 1 ? each[d] : each[d] * impl_shape.stride[d];
    }
    return true;
  }
};

}  // namespace ReduceX::Impl
