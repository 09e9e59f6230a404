#pragma once

#include <ReduceX/algorithm/scatter/CellIndex.hpp>
#include <ReduceX/algorithm/scatter/CellStore.hpp>

namespace ReduceX {

/// Asks for an ExactScatter's compact form: 32 bytes a cell, for terms up to this magnitude.
struct LargestMagnitude {
  double value;
};

/// What `round_into` does with the values that are in its View.
enum class Existing { overwrite, add };

/// One exact sum for each cell, to which any thread of any kernel may add. Like a View, it is
/// copied into kernels, and copies share their cells. A cell takes 2^30 terms between resets.
template <class T, class Space = Kokkos::DefaultExecutionSpace::memory_space>
class ExactScatter {
  static_assert(Impl::is_ieee_scalar<T>, "ReduceX::ExactScatter<T>: T must be float or double");
  using Guard = Impl::Guard<typename Space::memory_space>;

 public:
  using value_type = T;
  using memory_space = typename Space::memory_space;
  using execution_space = typename Space::execution_space;

  /// What `access()(i, j, k)` gives.
  class Cell {
   public:
    template <class U>
    KOKKOS_FORCEINLINE_FUNCTION void operator+=(const U& term) const {
      if (m_exists && m_guard.admits()) m_cells.add(m_index, Impl::exactly<T>(term));
    }
    template <class U>
    KOKKOS_FORCEINLINE_FUNCTION void operator-=(const U& term) const {
      // As bits: under flush-to-zero, a GPU's negation drops a subnormal.
      using Format = Impl::FloatFormat<T>;
      const auto bits = Impl::bit_cast<typename Format::Bits>(Impl::exactly<T>(term));
      *this += Impl::bit_cast<T>(bits ^ Format::sign_bit);
    }

   private:
    friend ExactScatter;
    KOKKOS_FORCEINLINE_FUNCTION Cell(const Impl::Cells<T>& cells, Guard guard)
        : m_cells(cells), m_guard(guard) {}
    Impl::Cells<T> m_cells;
    Guard m_guard;
    std::uint64_t m_index = 0;
    bool m_exists = false;
  };

  /// What `access()` gives. It may be copied into a kernel, and serves while the cells live.
  class Access {
   public:
    template <class... Indices>
    KOKKOS_FORCEINLINE_FUNCTION Cell operator()(const Indices&... indices) const {
      return find(m_cells, m_guard, m_shape, indices...);
    }

   private:
    friend ExactScatter;
    KOKKOS_FORCEINLINE_FUNCTION explicit Access(const ExactScatter& scatter)
        : m_cells(scatter.m_store.cells),
          m_guard(scatter.m_guard),
          m_shape(scatter.m_store.shape) {}
    Impl::Cells<T> m_cells;
    Guard m_guard;
    Impl::Shape m_shape;
  };

  ExactScatter() = default;

  /// `cells` sums, all zero. Throws std::runtime_error if they cannot be allocated.
  ExactScatter(const std::string& label, std::size_t cells,
               std::optional<LargestMagnitude> largest = {})
      : ExactScatter(label, Impl::Shape{1, {cells}}, largest) {}

  /// A sum for each element of `view`, all zero. Only its label and extents are used.
  template <class View, std::enable_if_t<Kokkos::is_view<View>::value, int> = 0>
  explicit ExactScatter(const View& view, std::optional<LargestMagnitude> largest = {})
      : ExactScatter(view.label(), Impl::Shape::of(view), largest) {}

  KOKKOS_FUNCTION std::size_t size() const { return m_store.cells.count; }
  std::size_t bytes_per_cell() const { return m_store.cells.stride * sizeof(std::int64_t); }

  /// Adds a term to the cell with this row-major number.
  template <class Index, class U>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Index& cell, const U& term) const {
    if (m_guard.admits()) m_store.cells.add(Impl::as_index(cell), Impl::exactly<T>(term));
  }

  /// As for a ScatterView: `access()(i, j, k) += x`.
  KOKKOS_FORCEINLINE_FUNCTION Access access() const { return Access(*this); }

  /// The row-major number of an element, or one that is out of range if an index is.
  template <class... Indices>
  KOKKOS_FUNCTION std::size_t cell(const Indices&... indices) const {
    const Cell found = find(m_store.cells, m_guard, m_store.shape, indices...);
    return found.m_exists ? found.m_index : size();
  }

  /// In a kernel: adds cell `from` of `source`, which may be this scatter, to cell `to`.
  /// No thread may change `from` meanwhile.
  template <class To = std::size_t, class From = std::size_t>
  KOKKOS_FUNCTION void add_cell(const To& to, const ExactScatter& source, const From& from) const {
    std::uint64_t target = 0, origin = 0;
    if (!take_index(to, target) || !take_index(from, origin)) return;
    m_store.cells.add_cell(target, source.m_store.cells, origin);
    m_store.cells.inherit_faults(source.m_store.cells);
  }

  /// The same within this scatter, and leaves `from` zero: for ghost and periodic cells.
  template <class To = std::size_t, class From = std::size_t>
  KOKKOS_FUNCTION void move_cell(const To& to, const From& from) const {
    const Impl::Cells<T>& cells = m_store.cells;
    std::uint64_t target = 0, origin = 0;
    if (!take_index(to, target) || !take_index(from, origin)) return;
    if (target == origin || !cells.has(target) || !cells.has(origin)) return;
    cells.add_cell(target, cells, origin);
    for (unsigned d = 0; d < cells.stride; ++d) cells.cell(origin)[d] = 0;
  }

  // Each of the rest runs on an instance, or without one, first waits for all of them. An
  // instance that cannot access the cells throws std::invalid_argument.

  /// Adds every cell of `other`, which has the same cells and form.
  template <class Instance>
  void merge(const Instance& space, const ExactScatter& other) const {
    const Impl::Subject merging = subject("ReduceX::ExactScatter::merge");
    const Impl::Cells<T>&to = m_store.cells, &from = other.m_store.cells;
    m_store.shape.require_fit(other.m_store.shape, merging.where);
    if (from.stride != to.stride || from.largest != to.largest)
      Impl::refuse(merging.where, "the two have different largest magnitudes, or only one has one");
    if (from.words == to.words && size() != 0)
      Impl::refuse(merging.where, "the two are one scatter");
    m_store.over_all(space, merging, [&](const auto& all) {
      other.m_store.faults.check(space, other.subject("ReduceX::ExactScatter::merge"));
      Kokkos::parallel_for("ReduceX::ExactScatter::merge", all, Impl::MergeCells<T>{to, from});
    });
  }
  void merge(const ExactScatter& other) const {
    merge(fenced(), other);
    Kokkos::fence();
  }

  /// Writes the correctly rounded sums to a View of any rank with `size()` elements, and waits.
  /// With `Existing::add`, what is there counts as one more term. If any term could not be added
  /// since the last reset, this throws std::runtime_error and writes nothing.
  template <class Instance, class View, std::enable_if_t<Kokkos::is_view<View>::value, int> = 0>
  void round_into(const Instance& space, const View& view,
                  Existing existing = Existing::overwrite) const {
    static_assert(std::is_same_v<typename View::value_type, T>,
                  "ReduceX::ExactScatter<T>::round_into: the View must hold T, and not be const");
    static_assert(
        Kokkos::SpaceAccessibility<Instance, typename View::memory_space>::accessible,
        "ReduceX::ExactScatter::round_into: the scatter's execution space cannot access the View");
    m_store.round_into(space, view, existing == Existing::add,
                       subject("ReduceX::ExactScatter::round_into"));
  }
  template <class View>
  void round_into(const View& view, Existing existing = Existing::overwrite) const {
    round_into(fenced(), view, existing);
  }

  /// As for a ScatterView: `round_into` with `Existing::add`.
  template <class View>
  void contribute_into(const View& view) const {
    round_into(view, Existing::add);
  }

  /// Whether the compact form has rounded bits off any term since the last reset.
  template <class Instance>
  bool was_rounded(const Instance& space) const {
    int any = 0;
    const char* const function = "ReduceX::ExactScatter::was_rounded";
    m_store.over_all(space, subject(function), [&](const auto& all) {
      Kokkos::parallel_reduce(function, all, Impl::FindRounded<T>{m_store.cells},
                              Kokkos::BOr<int>(any));
    });
    return any != 0;
  }
  bool was_rounded() const { return was_rounded(fenced()); }

  /// Makes every sum zero, and forgets any fault.
  template <class Instance>
  void reset(const Instance& space) const {
    if constexpr (Kokkos::SpaceAccessibility<Instance, memory_space>::accessible) {
      m_store.reset(space);
    } else {
      reset();
    }
  }
  void reset() const {
    reset(fenced());
    Kokkos::fence();
  }

  const Impl::Cells<T>& impl_cells() const { return m_store.cells; }
  const Impl::Shape& impl_shape() const { return m_store.shape; }
  void impl_check(const char* function) const {
    m_store.faults.check(execution_space(), subject(function));
  }

 private:
  ExactScatter(const std::string& label, const Impl::Shape& shape,
               std::optional<LargestMagnitude> largest)
      : m_store(label, shape, {"ReduceX::ExactScatter \"" + label + "\"", "cell", shape.size()},
                largest ? std::optional(largest->value) : std::nullopt),
        m_guard(m_store.faults.guard()) {}

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION bool take_index(const Index& given, std::uint64_t& index) const {
    return m_guard.admits() && Impl::to_index(given, m_store.cells.faults, index);
  }

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION static Cell find(const Impl::Cells<T>& cells, Guard guard,
                                               const Impl::Shape& shape,
                                               const Indices&... indices) {
    static_assert(sizeof...(Indices) <= Impl::Shape::max_rank,
                  "ReduceX::ExactScatter: too many indices");
    Cell found(cells, guard);
    if (REDUCEX_IMPL_UNLIKELY(sizeof...(Indices) != shape.rank)) {
      if (guard.admits()) cells.note(Impl::Fault::wrong_indices, sizeof...(Indices));
      return found;
    }
    const std::uint64_t each[] = {Impl::as_index(indices)..., 0};
    for (unsigned d = 0; d != sizeof...(Indices); ++d) {
      if (REDUCEX_IMPL_UNLIKELY(each[d] >= shape.extent[d])) {
        if (guard.admits()) cells.note(Impl::Fault::index_out_of_range, each[d]);
        return found;
      }
      found.m_index = found.m_index * shape.extent[d] + each[d];
    }
    found.m_exists = true;
    return found;
  }

  Impl::Subject subject(const char* function) const {
    return {function + (" \"" + m_store.words.label() + "\""), "cell", size(),
            Impl::bit_cast<T>(m_store.cells.largest)};
  }
  static execution_space fenced() {
    Kokkos::fence();
    return {};
  }

  Impl::CellStore<T, memory_space> m_store;
  Guard m_guard;
};

template <class... Properties, class... Largest>
ExactScatter(const Kokkos::View<Properties...>&, Largest...)
    -> ExactScatter<typename Kokkos::View<Properties...>::non_const_value_type,
                    typename Kokkos::View<Properties...>::memory_space>;

/// As for a ScatterView: adds the scatter's sums to `view`, with one rounding.
template <class View, class T, class Space>
void contribute(const View& view, const ExactScatter<T, Space>& scatter) {
  scatter.contribute_into(view);
}

}  // namespace ReduceX

namespace Kokkos::Experimental {
using ReduceX::contribute;
}
