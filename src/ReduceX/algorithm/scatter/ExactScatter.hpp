#pragma once

#include <ReduceX/algorithm/scatter/Access.hpp>
#include <ReduceX/algorithm/scatter/Options.hpp>
#include <ReduceX/algorithm/scatter/Packing.hpp>
#include <ReduceX/kokkos/HostShared.hpp>
#include <ReduceX/kokkos/Tools.hpp>

namespace ReduceX {

/// One exact sum for each cell, to which any thread of any kernel may add. Like a View, it is
/// copied into kernels, and copies share their cells. T is float, double, or a type with
/// `Components`.
template <class T, class Space = Kokkos::DefaultExecutionSpace::memory_space>
class ExactScatter {
  using Scalar = typename Impl::ComponentsOf<T>::Scalar;
  using Store = Impl::CellStore<Scalar, typename Space::memory_space>;
  using Home = Impl::Home<typename Space::memory_space>;
  template <class View>
  using IfView = std::enable_if_t<Kokkos::is_view<View>::value, int>;

 public:
  using value_type = T;
  using memory_space = typename Space::memory_space;
  using execution_space = typename Space::execution_space;
  /// What `access()` gives. It may be copied into a kernel, and serves while the cells live.
  using Access = Impl::ScatterAccess<T, memory_space>;
  /// What `access()(i, j, k)` gives.
  using Cell = typename Access::Cell;

  ExactScatter() = default;

  // Each constructor makes sums of zero, or throws std::runtime_error if they cannot be allocated.
  // With neither WideCells nor LargestMagnitude, it keeps a wide cell for every cell.

  ExactScatter(const std::string& label, std::size_t cells,
               std::optional<LargestMagnitude> largest = {})
      : ExactScatter(Impl::CellForm{Impl::Shape{1, {cells}}}, label, {}, largest) {}

  /// Takes extents, as a View does, and then WideCells or LargestMagnitude if either is wanted.
  template <
      class First, class Second, class... More,
      std::enable_if_t<
          std::is_integral_v<Impl::NumberOf<Second>> || std::is_same_v<Second, WideCells>, int> = 0>
  ExactScatter(const std::string& label, const First& first, const Second& second,
               const More&... more)
      : ExactScatter(Impl::form_of_extents<Space>("ReduceX::ExactScatter", first, second, more...),
                     label) {}

  /// A cell for each element of `view`. Only its label, extents, layout and device are used.
  template <class View, IfView<View> = 0>
  explicit ExactScatter(const View& view, std::optional<LargestMagnitude> largest = {})
      : ExactScatter(Impl::form_of_view(view), view.label(), home_of(view), largest) {}

  template <class View, class Pool,
            std::enable_if_t<std::is_same_v<Pool, WideCells>, IfView<View>> = 0>
  ExactScatter(const View& view, Pool wide)
      : ExactScatter(Impl::form_of_view(view, wide.count), view.label(), home_of(view)) {}

  /// Not for users: the form is private.
  ExactScatter(Impl::CellForm form, const std::string& label, Home home = {},
               std::optional<LargestMagnitude> largest = {}) {
    form.components = Impl::ComponentsOf<T>::count;
    if (largest) form.largest = largest->value;
    m_store = Impl::HostShared<Store>(new Store("ReduceX::ExactScatter", label, form, home));
    m_access = {impl_store().cells(), impl_store().guard(), impl_store().form().shape};
  }

  KOKKOS_FUNCTION std::size_t size() const { return cells().size; }
  KOKKOS_FUNCTION std::size_t extent(std::size_t d) const {
    return d < m_access.impl_shape.rank ? m_access.impl_shape.extent[d] : 1;
  }
  /// The pool's share included, rounded up.
  std::size_t bytes_per_cell() const { return impl_store().bytes_per_cell(); }
  /// The size of the pool at present.
  std::size_t wide_cells() const { return impl_store().wide_cells(); }

  /// Adds a term or an accumulator to the cell with this row-major number.
  template <class Index, class U>
  KOKKOS_FORCEINLINE_FUNCTION void add(Index cell, const U& term) const {
    m_access.impl_at(Impl::as_index(cell)) += term;
  }

  /// As for a ScatterView: `access()(i, j, k) += x`.
  KOKKOS_FORCEINLINE_FUNCTION Access access() const { return m_access; }

  /// The row-major number of an element, or one that is out of range if an index is.
  template <class... Indices>
  KOKKOS_FUNCTION std::size_t cell(Indices... indices) const {
    const Impl::Found found = m_access.template impl_find<false>(indices...);
    if (found.fault == Impl::Fault::kinds) return found.number;
    if (m_access.impl_guard.admits()) cells().note(found.fault, found.number);
    return size();
  }

  /// In a kernel: the correctly rounded sum of a cell that no thread is changing. It is NaN if any
  /// term could not be added since the last reset.
  template <class Index>
  KOKKOS_FUNCTION T round(Index cell) const {
    return m_access.impl_at(Impl::as_index(cell)).round();
  }

  /// In a kernel: adds cell `from` of `source`, which may be this scatter, to cell `to`.
  /// No thread may change `from` meanwhile.
  template <class To = std::size_t, class From = std::size_t>
  KOKKOS_FUNCTION void add_cell(To to, const ExactScatter& source, From from) const {
    std::uint64_t target = 0, origin = 0;
    if (!take_index(to, target) || !take_index(from, origin)) return;
    cells().add_cell(target, source.cells(), origin);
    if (source.cells().faults() != nullptr) cells().faults()->inherit(*source.cells().faults());
  }

  /// The same within this scatter, and leaves `from` zero: for ghost and periodic cells.
  template <class To = std::size_t, class From = std::size_t>
  KOKKOS_FUNCTION void move_cell(To to, From from) const {
    std::uint64_t target = 0, origin = 0;
    if (!take_index(to, target) || !take_index(from, origin)) return;
    if (target == origin || !cells().has(target) || !cells().has(origin)) return;
    cells().add_cell(target, cells(), origin);
    for (unsigned c = 0; c < cells().components; ++c)
      cells().clear(cells().place(origin) * cells().components + c);
  }

  // Each of the rest runs on an instance, or without one, first waits for all of them. An instance
  // that cannot access the cells throws std::invalid_argument. Each throws std::runtime_error for a
  // fault that an earlier drain is known to have met.

  /// Writes the correctly rounded sums to a View of any rank with `size()` elements, and waits.
  /// With `Existing::add`, what is there counts as one more term. If any term could not be added
  /// since the last reset, this throws std::runtime_error and writes nothing.
  template <class Instance, class View, IfView<View> = 0>
  void round_into(const Instance& space, const View& view,
                  Existing existing = Existing::overwrite) const {
    require_target<Instance, View>();
    const char* const function = "ReduceX::ExactScatter::round_into";
    const Impl::ToolsScope tools(Impl::Seen::loop, space, function);
    impl_store().round_into(space, function, view, existing == Existing::add);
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

  /// `round_into` and `reset` in one pass. With an instance it does not wait, so a fault that it
  /// meets is thrown by a later call. Until then, no drain writes to its View.
  template <class Instance, class View, IfView<View> = 0>
  void drain_into(const Instance& space, const View& view,
                  Existing existing = Existing::overwrite) const {
    require_target<Instance, View>();
    const char* const function = "ReduceX::ExactScatter::drain_into";
    const Impl::ToolsScope tools(Impl::Seen::loop, space, function);
    impl_store().drain_into(space, function, view, existing == Existing::add);
  }
  template <class View>
  void drain_into(const View& view, Existing existing = Existing::overwrite) const {
    drain_into(fenced(), view, existing);
    impl_store().check(home(), "ReduceX::ExactScatter::drain_into");
  }

  /// Waits, and throws std::runtime_error for any fault.
  template <class Instance>
  void check(const Instance& space) const {
    const char* const function = "ReduceX::ExactScatter::check";
    impl_store().run(space, function, [&](const auto& own) { impl_store().check(own, function); });
  }
  void check() const { check(fenced()); }

  /// Adds every cell of `other`, which has the same cells and form.
  template <class Instance>
  void merge(const Instance& space, const ExactScatter& other) const {
    const char* const function = "ReduceX::ExactScatter::merge";
    const auto subject = [&] { return impl_store().subject(function); };
    m_access.impl_shape.require_fit(other.m_access.impl_shape, subject);
    if (other.cells().digits.largest != cells().digits.largest)
      Impl::refuse(subject().where,
                   "the two have different largest magnitudes, or only one has one");
    if (other.cells().faults() == cells().faults() && size() != 0)
      Impl::refuse(subject().where, "the two are one scatter");
    add_overlap(space, function, other);
  }
  void merge(const ExactScatter& other) const {
    merge(fenced(), other);
    Kokkos::fence();
  }

  /// Copies the sums of a list of cells, unrounded, to a View of std::uint64_t, which it replaces
  /// by a longer one if need be. It waits, and returns how many of those words to send.
  template <class Instance, class List, class Buffer>
  std::size_t pack(const Instance& space, const List& cell_list, Buffer& buffer) const {
    require_packet<List, Buffer>();
    const char* const function = "ReduceX::ExactScatter::pack";
    const Impl::ToolsScope tools(Impl::Seen::loop, space, function);
    return Impl::pack_cells(impl_store(), space, function, cell_list, buffer);
  }
  template <class List, class Buffer>
  std::size_t pack(const List& cell_list, Buffer& buffer) const {
    return pack(fenced(), cell_list, buffer);
  }

  /// Adds what `pack` has made to a list of as many cells. With an instance it does not wait.
  template <class Instance, class List, class Buffer>
  void add_packed(const Instance& space, const List& cell_list, const Buffer& buffer) const {
    require_packet<List, Buffer>();
    const char* const function = "ReduceX::ExactScatter::add_packed";
    const Impl::ToolsScope tools(Impl::Seen::loop, space, function);
    Impl::unpack_cells(impl_store(), space, function, cell_list, buffer.data(), buffer.size());
  }
  template <class List, class Buffer>
  void add_packed(const List& cell_list, const Buffer& buffer) const {
    require_packet<List, Buffer>();
    const execution_space space = fenced();
    if (const auto room = Impl::Packet::of(cells(), cell_list.size()).room(buffer.size())) {
      const auto records = Kokkos::subview(buffer, std::size_t{Impl::Packet::records_word});
      impl_store().expect_wide(space, std::min(room, Impl::fetch(space, records)));
    }
    add_packed(space, cell_list, buffer);
    impl_store().check(home(), "ReduceX::ExactScatter::add_packed");
  }

  /// Whether the compact form has rounded bits off any term since the last reset.
  template <class Instance>
  bool was_rounded(const Instance& space) const {
    int any = 0;
    const char* const function = "ReduceX::ExactScatter::was_rounded";
    const Impl::ToolsScope tools(Impl::Seen::reduction, space, function);
    impl_store().run(space, function, [&](const auto& own) {
      Impl::Unseen::reduce(
          Kokkos::RangePolicy<Instance, Kokkos::IndexType<std::uint64_t>>(own, 0, cells().sums()),
          Impl::FindRounded<Scalar>{cells()}, Kokkos::BOr<int, Kokkos::HostSpace>(any));
    });
    impl_store().throw_held(function);
    return any != 0;
  }
  bool was_rounded() const { return was_rounded(fenced()); }

  /// Makes every sum zero, and forgets any fault that no drain has met.
  template <class Instance>
  void reset(const Instance& space) const {
    if constexpr (Kokkos::SpaceAccessibility<Instance, memory_space>::accessible) {
      if (impl_store().is_at(space)) {
        const char* const function = "ReduceX::ExactScatter::reset";
        const Impl::ToolsScope tools(Impl::Seen::loop, space, function);
        return impl_store().reset(space, function);
      }
    }
    reset();
  }
  void reset() const {
    reset(fenced());
    Kokkos::fence();
    impl_store().make_room(0);
  }

  /// As for a View: gives this scatter, and not its copies, new cells with these leading extents.
  /// WideCells may follow them. `resize` keeps the sums that both shapes have, and `realloc` none.
  template <class... Arguments>
  void resize(const Arguments&... arguments) {
    const char* const function = "ReduceX::ExactScatter::resize";
    const ExactScatter next = reshaped(function, arguments...);
    next.add_overlap(fenced(), function, *this);
    next.impl_store().check(home(), function);
    *this = next;
  }
  template <class... Arguments>
  void realloc(const Arguments&... arguments) {
    *this = reshaped("ReduceX::ExactScatter::realloc", arguments...);
  }

  /// A scatter that was never given cells has an empty one.
  Store& impl_store() const {
    static Store empty;
    return m_store.get() != nullptr ? *m_store.get() : empty;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION const Impl::Cells<Scalar>& cells() const {
    return m_access.impl_cells;
  }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION bool take_index(const Index& given, std::uint64_t& index) const {
    return m_access.impl_guard.admits() && Impl::to_index(given, cells().faults(), index);
  }

  template <class Instance, class View>
  static void require_target() {
    static_assert(std::is_same_v<typename View::value_type, T>,
                  "ReduceX::ExactScatter<T>: the View to round into must hold T, and not be const");
    static_assert(Kokkos::SpaceAccessibility<Instance, typename View::memory_space>::accessible,
                  "ReduceX::ExactScatter: the scatter's execution space cannot access the View to "
                  "round into");
  }

  template <class List, class Buffer>
  static void require_packet() {
    static_assert(
        unsigned{List::rank} == 1 && std::is_integral_v<typename List::value_type>,
        "ReduceX::ExactScatter: the cells to pack or add to are a rank-1 View of integers");
    static_assert(unsigned{Buffer::rank} == 1 &&
                      std::is_same_v<typename Buffer::non_const_value_type, std::uint64_t> &&
                      !std::is_same_v<typename Buffer::array_layout, Kokkos::LayoutStride>,
                  "ReduceX::ExactScatter: the buffer is a contiguous rank-1 View of std::uint64_t");
    static_assert(
        Kokkos::SpaceAccessibility<execution_space, typename List::memory_space>::accessible &&
            Kokkos::SpaceAccessibility<execution_space, typename Buffer::memory_space>::accessible,
        "ReduceX::ExactScatter: its execution space cannot access the list of cells or the buffer");
  }

  template <class Instance>
  void add_overlap(const Instance& space, const char* function, const ExactScatter& other) const {
    const Impl::ToolsScope tools(Impl::Seen::loop, space, function);
    impl_store().run(space, function, [&](const auto& own) {
      other.impl_store().run(own, function, [&](const auto& /*same*/) {
        impl_store().expect_wide(own, other.impl_store().check(own, function));
      });
      impl_store().throw_held(function);
      Impl::Unseen::loop(own, other.size(),
                         Impl::MergeCells<Scalar>{cells(), other.cells(), m_access.impl_shape,
                                                  other.m_access.impl_shape});
    });
  }

  template <class... Arguments>
  ExactScatter reshaped(const char* function, const Arguments&... arguments) const {
    static_assert((!std::is_same_v<Arguments, LargestMagnitude> && ...),
                  "ReduceX::ExactScatter: resize and realloc keep the largest magnitude");
    if (m_store.get() == nullptr)
      Impl::refuse(function, "the scatter was never given cells, so it has no rank or form");
    Kokkos::fence();
    impl_store().throw_held(function);
    return {Impl::reshaped_form(function, impl_store().form(), wide_cells(), arguments...),
            impl_store().label(), impl_store().home()};
  }

  template <class View>
  static Home home_of(const View& view) {
    return std::is_same_v<typename View::memory_space, memory_space> ? Home::of_memory(view.data())
                                                                     : Home{};
  }

  /// An instance on the cells' device.
  execution_space home() const {
    if constexpr (std::is_same_v<execution_space, typename Home::Instance>)
      return impl_store().home().instance();
    else
      return {};
  }

  execution_space fenced() const {
    Kokkos::fence();
    return home();
  }

  Access m_access;
  Impl::HostShared<Store> m_store;
};

template <class... Properties, class... Option>
ExactScatter(const Kokkos::View<Properties...>&, Option...)
    -> ExactScatter<typename Kokkos::View<Properties...>::non_const_value_type,
                    typename Kokkos::View<Properties...>::memory_space>;

}  // namespace ReduceX
