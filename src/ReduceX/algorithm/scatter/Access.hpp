#pragma once

// What `access()` gives, and one of its cells.

#include <ReduceX/algorithm/scatter/CellIndex.hpp>
#include <ReduceX/algorithm/scatter/Cells.hpp>
#include <ReduceX/reducer/KokkosComponents.hpp>
#include <ReduceX/reducer/Superaccumulator.hpp>

namespace ReduceX::Impl {

/// What is known of a cell once its indices have been read. No fault is noted and nothing is loaded
/// yet, so that a kernel can load its term while it still waits for an index.
struct Found {
  Fault fault = Fault::kinds;  ///< If there is one, `number` is its example.
  std::uint64_t number = 0;
};

/// One cell of a scatter of T. If it does not exist, using it is a fault.
template <class T, class MemorySpace>
class ScatterCell {
  using Parts = ComponentsOf<T>;
  using Scalar = typename Parts::Scalar;
  using Format = FloatFormat<Scalar>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION ScatterCell(const Cells<Scalar>& cells, Guard<MemorySpace> guard,
                                          Found found, bool is_place)
      : m_cells(cells), m_guard(guard), m_found(found), m_is_place(is_place) {}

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
    std::uint64_t sum = 0;
    const bool known = find(sum) && !m_cells.faults()->has_any();
    T result{};
    for (int c = 0; c < Parts::count; ++c) {
      Parts::set(result, c,
                 known ? m_cells.template round<false>(sum++, 0)
                       : bit_cast<Scalar>(typename Format::Bits{Format::quiet_nan}));
    }
    return result;
  }

 private:
  /// Finds the first component's sum, or notes why there is none.
  KOKKOS_FORCEINLINE_FUNCTION bool find(std::uint64_t& sum) const {
    if (!m_guard.admits()) return false;
    if (REDUCEX_IMPL_UNLIKELY(m_found.fault != Fault::kinds))
      return m_cells.note(m_found.fault, m_found.number), false;
    sum = (m_is_place ? m_found.number : m_cells.place(m_found.number)) * Parts::count;
    return true;
  }

  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void add(const U& more, bool subtract) const {
    [[maybe_unused]] std::uint64_t sum = 0;
    if constexpr (std::is_base_of_v<Superaccumulator<T>, U>) {
      const Superaccumulator<T>& sums = more;
      if (!find(sum)) return;
      for (int c = 0; c < Parts::count; ++c) m_cells.add(sum++, Sums::of(sums, c), subtract);
    } else if constexpr (holds_a_sum<U>) {
      Superaccumulator<T> converted;
      add(converted += more, subtract);
    } else {
      // As bits: under flush-to-zero, a GPU's negation drops a subnormal.
      const T term = Impl::exactly<T>(more);
      if (!find(sum)) return;
      for (int c = 0; c < Parts::count; ++c) {
        m_cells.add(sum++, bit_cast<typename Format::Bits>(Parts::get(term, c)) ^
                               (subtract ? Format::sign_bit : 0));
      }
    }
  }

  Cells<Scalar> m_cells;
  Guard<MemorySpace> m_guard;
  Found m_found;
  bool m_is_place;  ///< Otherwise its number is the row-major one.
};

/// All that a kernel needs of a scatter. It owns nothing, and serves while the cells live.
template <class T, class MemorySpace>
struct ScatterAccess {
  using Cell = ScatterCell<T, MemorySpace>;

  Cells<typename ComponentsOf<T>::Scalar> impl_cells;
  Guard<MemorySpace> impl_guard;
  Shape impl_shape;

  // Public entries take an index by value, or device code could not give a named constant.
  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION Cell operator()(Indices... indices) const {
    return {impl_cells, impl_guard, impl_find<true>(indices...), true};
  }

  /// The cell with this row-major number.
  KOKKOS_FORCEINLINE_FUNCTION Cell impl_at(std::uint64_t cell) const {
    return {impl_cells,
            impl_guard,
            {cell < impl_cells.size ? Fault::kinds : Fault::cell_out_of_range, cell},
            false};
  }

  template <bool Place, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION Found impl_find(const Indices&... indices) const {
    constexpr unsigned rank = sizeof...(Indices);
    static_assert(rank <= Shape::max_rank, "ReduceX::ExactScatter: too many indices");
    const std::uint64_t each[] = {Impl::as_index(indices)..., 0};
    bool inside = rank == impl_shape.rank;
    std::uint64_t number = 0;
    for (unsigned d = 0; d != rank; ++d) {
      inside &= each[d] < impl_shape.extent[d];
      number = Place && rank > 1 ? number + each[d] * impl_shape.stride[d]
                                 : number * impl_shape.extent[d] + each[d];
    }
    if (!REDUCEX_IMPL_UNLIKELY(!inside)) return {Fault::kinds, number};
    if (rank != impl_shape.rank) return {Fault::wrong_indices, rank};
    for (unsigned d = rank; d-- != 0;) number = each[d] < impl_shape.extent[d] ? number : each[d];
    return {Fault::index_out_of_range, number};
  }
};

}  // namespace ReduceX::Impl
