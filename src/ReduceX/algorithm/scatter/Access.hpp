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
  bool is_inside;
  std::uint64_t number;  ///< That of its first sum.
  std::uint64_t stray;   ///< The first index that is out of range, if any is.
  unsigned given = 0, rank = 0;
  std::uint64_t length = 0, step = 0;  ///< Of the next dimension.
  bool is_flat = false;                ///< Whether `number` is still the cell's.

  /// Whether these indices are in range, and leave only a `row` of that length, if it is not 0.
  /// If not, that is noted.
  template <class AllCells>
  KOKKOS_FORCEINLINE_FUNCTION bool check(const AllCells& cells, unsigned row = 0) const {
    if (!cells.admits()) return false;
    const bool are_enough = given + (row != 0 ? 1 : 0) == rank;
    if (!REDUCEX_IMPL_UNLIKELY(!is_inside || !are_enough || (row != 0 && row != length)))
      return true;
    const Fault other = is_inside ? Fault::wrong_row : Fault::index_out_of_range;
    const std::uint64_t index = is_inside ? length : stray;
    cells.faults().note(are_enough ? other : Fault::wrong_indices, are_enough ? index : given, row);
    return false;
  }
};

template <class U>
inline constexpr bool is_array = false;
template <class U, std::size_t N>
inline constexpr bool is_array<Kokkos::Array<U, N>> = true;

/// One cell of a scatter of T, or one row of cells. If it does not exist, using it is a fault.
template <class T, class Memory>
class ScatterCell {
  using Parts = ComponentsOf<T>;
  using Scalar = typename Parts::Scalar;
  using Own = Cells<Scalar, Memory>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION ScatterCell(const Own& cells, const Found& found)
      : m_cells(cells), m_found(found) {}

  /// Each takes a term, an accumulator, or for a row of numbers a `Kokkos::Array`.
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(const U& more) const {
    add(more, false);
  }
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void operator-=(const U& less) const {
    add(less, true);
  }

  // The rest of what a ScatterView's cell has.
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void update(const U& more) const {
    add(more, false);
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator++() const { add(Scalar{1}, false); }
  KOKKOS_FORCEINLINE_FUNCTION void operator--() const { add(Scalar{1}, true); }
  KOKKOS_FORCEINLINE_FUNCTION void operator++(int) const { ++*this; }
  KOKKOS_FORCEINLINE_FUNCTION void operator--(int) const { --*this; }
  template <class U>
  KOKKOS_FUNCTION void operator*=(const U& /*factor*/) const {
    static_assert(always_false<U>,
                  "ReduceX::ExactScatter only sums; for products, keep a ScatterView");
  }

  /// The sum, correctly rounded. It is NaN after any fault since the last reset.
  KOKKOS_FUNCTION T round() const {
    std::uint64_t sum = 0;
    const bool exists = find(sum);
    T result{};
    for (int c = 0; c < Parts::count; ++c) {
      Scalar each{};
      if (exists) m_cells.all().round(sum++, 1, &each, 0, /*adds=*/false, /*stores=*/true);
      Parts::set(result, c,
                 exists && !m_cells.faults().has_any()
                     ? each
                     : bit_cast<Scalar>(+FloatFormat<Scalar>::quiet_nan));
    }
    return result;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool find(std::uint64_t& sum, unsigned row = 0) const {
    sum = m_found.number;
    return m_found.check(m_cells, row) && (!m_found.is_flat || m_cells.find(sum));
  }

  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void add(const U& more, bool subtract) const {
    [[maybe_unused]] std::uint64_t sum = 0;
    if constexpr (std::is_base_of_v<Superaccumulator<T>, U>) {
      const Superaccumulator<T>& sums = more;
      if (!find(sum)) return;
      for (int c = 0; c < Parts::count; ++c)
        Sums::of(sums, c).add_to(typename Own::Sum{m_cells.all(), sum++, subtract});
    } else if constexpr (holds_a_sum<U>) {
      Superaccumulator<T> converted;
      add(converted += more, subtract);
    } else if constexpr (is_array<U> && is_ieee_scalar<T>) {
      const auto row = Impl::exactly<Kokkos::Array<T, U::size()>>(more);
      if (find(sum, U::size())) add_numbers(sum, m_found.step, row, subtract);
    } else {
      // A sum of floats is held in doubles, so it can take an `int` whole.
      constexpr bool is_count = std::is_same_v<T, float> && std::is_integral_v<NumberOf<U>>;
      const auto term = Impl::exactly<std::conditional_t<is_count, double, T>>(more);
      if (find(sum)) add_numbers(sum, 1, term, subtract);
    }
  }

  /// As bits: under flush-to-zero, a GPU's negation drops a subnormal.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add_numbers(std::uint64_t sum, std::uint64_t step,
                                               const Value& value, bool subtract) const {
    constexpr int count = ComponentsOf<Value>::count, together = count <= int{max_row} ? count : 1;
    for (int first = 0; first < count; first += together, sum += step) {
      Strict terms[together];
      for (int k = 0; k < together; ++k) {
        terms[k] = bit_cast<Strict>(Strict::hide(bit_cast<std::uint64_t>(Impl::exactly<double>(
                                        ComponentsOf<Value>::get(value, first + k)))) ^
                                    (subtract ? Binary64::sign_bit : 0));
      }
      m_cells.add_terms(sum, step, terms);
    }
  }

  Own m_cells;
  Found m_found;
};

/// All that a kernel needs of a scatter. It owns nothing, and serves while the cells live.
template <class T, class Memory>
struct ScatterAccess {
  using Cell = ScatterCell<T, Memory>;

  Cells<typename ComponentsOf<T>::Scalar, Memory> impl_cells;
  Shape impl_shape;

  // Public entries take an index by value, or device code could not give a named constant.
  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION Cell operator()(Indices... indices) const {
    return {impl_cells, impl_find<true>(indices...)};
  }
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION Cell operator[](Index index) const {
    return (*this)(index);
  }

  /// The cell with this row-major number.
  KOKKOS_FORCEINLINE_FUNCTION Cell impl_at(std::uint64_t cell) const {
    return {impl_cells, {true, cell, 0, 0, 0, 0, 0, true}};
  }

  /// Unless `ToSum`, the number is the row-major one.
  template <bool ToSum, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION Found impl_find(const Indices&... indices) const {
    constexpr unsigned given = sizeof...(Indices), next = given % Shape::max_rank;
    static_assert(given <= Shape::max_rank, "ReduceX::ExactScatter: too many indices");
    const std::uint64_t each[] = {Impl::as_index(indices)..., 0};
    const Shape& shape = impl_shape;
    Found found{true, 0, 0, given, shape.rank, shape.extent[next], shape.stride[next]};
    REDUCEX_IMPL_UNROLL
    for (unsigned d = 0; d != given; ++d) {
      if (found.is_inside) found.stray = each[d];
      found.is_inside &= each[d] < shape.extent[d];
      found.number = ToSum ? found.number + each[d] * shape.stride[d]
                           : found.number * shape.extent[d] + each[d];
    }
    return found;
  }
};

}  // namespace ReduceX::Impl
