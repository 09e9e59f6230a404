#pragma once

#include <ReduceX/scatter/CellKernels.hpp>
#include <ReduceX/scatter/Cells.hpp>
#include <ReduceX/scatter/Shape.hpp>
#include <optional>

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

 public:
  using value_type = T;
  using memory_space = typename Space::memory_space;
  using execution_space = typename Space::execution_space;

  /// What `access()(i, j, k)` gives.
  class Cell {
   public:
    template <class U>
    KOKKOS_FORCEINLINE_FUNCTION void operator+=(const U& term) const {
      if (m_cells != nullptr) m_cells->add(m_index, as_term(term));
    }
    template <class U>
    KOKKOS_FORCEINLINE_FUNCTION void operator-=(const U& term) const {
      *this += -as_term(term);
    }

   private:
    friend ExactScatter;
    KOKKOS_FORCEINLINE_FUNCTION Cell(const Impl::Cells<T>* cells, std::uint64_t index)
        : m_cells(cells), m_index(index) {}
    const Impl::Cells<T>* m_cells;
    std::uint64_t m_index;
  };

  /// What `access()` gives. It refers to the scatter.
  class Access {
   public:
    template <class... Indices>
    KOKKOS_FORCEINLINE_FUNCTION Cell operator()(Indices... indices) const {
      return m_scatter.at(indices...);
    }

   private:
    friend ExactScatter;
    KOKKOS_FORCEINLINE_FUNCTION explicit Access(const ExactScatter& scatter) : m_scatter(scatter) {}
    const ExactScatter& m_scatter;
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

  KOKKOS_FUNCTION std::size_t size() const { return m_cells.count; }
  std::size_t bytes_per_cell() const { return m_cells.stride * sizeof(std::int64_t); }

  /// Adds a term to the cell with this row-major number.
  template <class Index, class U>
  KOKKOS_FORCEINLINE_FUNCTION void add(Index cell, const U& term) const {
    m_cells.add(as_index(cell), as_term(term));
  }

  /// As for a ScatterView: `access()(i, j, k) += x`.
  KOKKOS_FORCEINLINE_FUNCTION Access access() const { return Access(*this); }

  /// The row-major number of an element, or one that is out of range if an index is.
  template <class... Indices>
  KOKKOS_FUNCTION std::size_t cell(Indices... indices) const {
    const Cell found = at(indices...);
    return found.m_cells != nullptr ? found.m_index : size();
  }

  /// In a kernel: adds cell `from` of `source`, which may be this scatter, to cell `to`.
  /// No thread may change `from` meanwhile.
  KOKKOS_FUNCTION void add_cell(std::size_t to, const ExactScatter& source,
                                std::size_t from) const {
    m_cells.add_cell(to, source.m_cells, from);
    m_cells.inherit_faults(source.m_cells);
  }

  /// The same within this scatter, and leaves `from` zero: for ghost and periodic cells.
  KOKKOS_FUNCTION void move_cell(std::size_t to, std::size_t from) const {
    if (to == from || !m_cells.has(to) || !m_cells.has(from)) return;
    m_cells.add_cell(to, m_cells, from);
    for (unsigned row = 0; row < m_cells.stride; ++row) m_cells.cell(from)[row] = 0;
  }

  // Each of the rest runs on an instance, or without one, first waits for all of them.

  /// Adds every cell of `other`, which has the same cells and form.
  template <class Instance>
  void merge(const Instance& space, const ExactScatter& other) const {
    m_shape.require_fit(other.m_shape, where("merge"));
    if (other.m_cells.stride != m_cells.stride || other.m_cells.largest != m_cells.largest) {
      throw std::invalid_argument(
          where("merge") + ": the two have different largest magnitudes, or only one has one");
    }
    if (other.m_cells.words == m_cells.words && size() != 0)
      throw std::invalid_argument(where("merge") + ": the two are one scatter");
    other.m_faults.check(space, size(), other.where("merge"));
    Kokkos::parallel_for("ReduceX::ExactScatter::merge", all(space),
                         Impl::MergeCells<T>{m_cells, other.m_cells});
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
    const Impl::Shape shape = Impl::Shape::of(view);
    m_shape.require_fit(shape, where("round_into"));
    Kokkos::parallel_for("ReduceX::ExactScatter::check", all(space), Impl::CheckCells<T>{m_cells});
    Kokkos::parallel_for(
        "ReduceX::ExactScatter::round_into", all(space),
        Impl::RoundCells<T>{m_cells, view.data(), shape, existing == Existing::add});
    m_faults.check(space, size(), where("round_into"));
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
    Kokkos::parallel_reduce("ReduceX::ExactScatter::was_rounded", all(space),
                            Impl::FindRounded<T>{m_cells}, Kokkos::BOr<int>(any));
    return any != 0;
  }
  bool was_rounded() const { return was_rounded(fenced()); }

  /// Makes every sum zero, and forgets any fault.
  template <class Instance>
  void reset(const Instance& space) const {
    Kokkos::deep_copy(space, m_words, 0);
    m_faults.clear(space);
  }
  void reset() const {
    reset(fenced());
    Kokkos::fence();
  }

  const Impl::Cells<T>& impl_cells() const { return m_cells; }
  const Impl::Shape& impl_shape() const { return m_shape; }
  void impl_check(const std::string& function) const {
    m_faults.check(execution_space(), size(), function + " \"" + m_words.label() + "\"");
  }

 private:
  using Words = Kokkos::View<std::int64_t*, memory_space>;

  ExactScatter(const std::string& label, const Impl::Shape& shape,
               std::optional<LargestMagnitude> largest)
      : m_shape(shape), m_faults(label) {
    const std::string place = "ReduceX::ExactScatter \"" + label + "\"";
    if (largest) {
      if (!(largest->value > 0 && largest->value <= std::numeric_limits<T>::max() &&
            static_cast<T>(largest->value) > 0)) {
        throw std::invalid_argument(
            place + ": the LargestMagnitude must be positive, and finite in the scatter's type");
      }
      m_cells.narrow_to(static_cast<T>(largest->value));
    }
    m_words = Impl::allocate_cells<Words>(label, shape.size(), m_cells.stride, place);
    m_cells.words = m_words.data();
    m_cells.faults = m_faults.notes();
    m_cells.count = shape.size();
  }

  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION static T as_term(const U& term) {
    return Impl::exactly<T>(term);
  }
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t as_index(Index index) {
    static_assert(std::is_integral_v<Index>,
                  "ReduceX::ExactScatter: a cell's index must be an integer");
    return static_cast<std::uint64_t>(index);
  }

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION Cell at(Indices... indices) const {
    static_assert(sizeof...(Indices) <= Impl::Shape::max_rank,
                  "ReduceX::ExactScatter: too many indices");
    if (REDUCEX_IMPL_UNLIKELY(sizeof...(Indices) != m_shape.rank)) {
      m_cells.note(Impl::Fault::wrong_indices, sizeof...(Indices));
      return {nullptr, 0};
    }
    const std::uint64_t each[] = {as_index(indices)..., 0};
    std::uint64_t flat = 0;
    for (unsigned d = 0; d != sizeof...(Indices); ++d) {
      if (REDUCEX_IMPL_UNLIKELY(each[d] >= m_shape.extent[d])) {
        m_cells.note(Impl::Fault::index_out_of_range, each[d]);
        return {nullptr, 0};
      }
      flat = flat * m_shape.extent[d] + each[d];
    }
    return {&m_cells, flat};
  }

  std::string where(const char* function) const {
    return std::string("ReduceX::ExactScatter::") + function + " \"" + m_words.label() + "\"";
  }
  template <class Instance>
  auto all(const Instance& space) const {
    return Kokkos::RangePolicy<Instance, Kokkos::IndexType<std::int64_t>>(
        space, 0, static_cast<std::int64_t>(size()));
  }
  static execution_space fenced() {
    Kokkos::fence();
    return {};
  }

  Impl::Shape m_shape;
  Impl::Faults<memory_space> m_faults;
  Words m_words;
  Impl::Cells<T> m_cells;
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
