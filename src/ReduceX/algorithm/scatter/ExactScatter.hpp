#pragma once

#include <ReduceX/algorithm/scatter/Access.hpp>
#include <ReduceX/algorithm/scatter/Options.hpp>
#include <ReduceX/algorithm/scatter/Packing.hpp>
#include <ReduceX/kokkos/HostShared.hpp>
#include <ReduceX/kokkos/Tools.hpp>

namespace ReduceX {

/// One exact sum for each cell, to which any thread of any kernel may add. Like a View, it is
/// copied into kernels, and copies share their cells. T is any type that an ExactSum takes.
template <class T, class Space = Kokkos::DefaultExecutionSpace::memory_space>
class ExactScatter {
  using Scalar = typename Impl::ComponentsOf<T>::Scalar;
  using Store = Impl::CellStore<Scalar, typename Space::memory_space>;
  using Home = Impl::Home<typename Space::memory_space>;
  template <class View>
  using IfView = std::enable_if_t<Kokkos::is_view<View>::value, int>;
  static constexpr std::uint64_t every_cell = Impl::CellForm::every_cell;

 public:
  using value_type = T;
  using memory_space = typename Space::memory_space;
  using execution_space = typename Space::execution_space;
  /// What `access()` gives. It may be copied into a kernel, and serves while the cells live.
  using Access = Impl::ScatterAccess<T, memory_space>;
  /// What `access()(i, j, k)` gives.
  using Cell = typename Access::Cell;

  ExactScatter() = default;
  /// Shares the cells of a scatter that names the same memory in another way.
  template <class Other,
            std::enable_if_t<std::is_same_v<typename Other::memory_space, memory_space>, int> = 0>
  KOKKOS_FUNCTION ExactScatter(const ExactScatter<T, Other>& other)  // NOLINT(*-explicit-*)
      : m_access(other.m_access), m_store(other.m_store) {}

  // Each of these makes sums of zero, or throws std::runtime_error if they cannot be allocated.
  // Without WideCells, it has room for the small terms of every cell.

  ExactScatter(const std::string& label, std::size_t cells)
      : ExactScatter(Impl::form_of_extents<Space>(label, every_cell, cells), Home{}.instance()) {}

  /// Takes extents, as a View does, and then WideCells if that is wanted.
  template <class First, class Second, class... More>
  ExactScatter(const std::string& label, const First& first, const Second& second,
               const More&... more)
      : ExactScatter(Impl::form_of_extents<Space>(label, every_cell, first, second, more...),
                     Home{}.instance()) {}

  /// The same with the label, and an instance if it has one, from a `Kokkos::view_alloc`.
  template <class Properties, class... Arguments,
            std::enable_if_t<Impl::is_view_alloc<Properties>, int> = 0>
  explicit ExactScatter(const Properties& properties, const Arguments&... arguments)
      : ExactScatter(
            Impl::form_of_extents<Space>(Impl::property_among<std::string>(properties).value_or(""),
                                         every_cell, arguments...),
            Impl::property_among<execution_space>(properties).value_or(execution_space())) {}

  /// A cell for each element of `view`. Only its label, extents, layout and device are used.
  template <class View, class... Option, IfView<View> = 0>
  explicit ExactScatter(const View& view, Option... wide)
      : ExactScatter(Impl::form_of_view(view, every_cell, wide...), impl_instance_for(view)) {}
  template <class View, class... Option, IfView<View> = 0>
  ExactScatter(const execution_space& space, const View& view, Option... wide)
      : ExactScatter(Impl::form_of_view(view, every_cell, wide...), space) {}

  /// Not for users: the form is private.
  template <class Instance>
  ExactScatter(const Impl::CellForm& form, const Instance& space, const Store& before = {})
      : m_store(new Store(space, form, Impl::ComponentsOf<T>::count, &before)) {
    m_access = {impl_store().cells(), impl_store().form().shape};
  }

  KOKKOS_FUNCTION bool is_allocated() const { return cells().base != nullptr; }
  KOKKOS_FUNCTION std::size_t size() const { return cells().size; }
  KOKKOS_FUNCTION std::size_t extent(std::size_t d) const {
    return d < m_access.impl_shape.rank ? m_access.impl_shape.extent[d] : 1;
  }
  /// All the memory that it has at present, for each cell, rounded up.
  std::size_t bytes_per_cell() const { return impl_store().bytes_per_cell(); }
  /// How many cells can keep their small terms at present. On a host, all can.
  std::size_t wide_cells() const { return impl_store().wide_cells(); }

  /// Adds a term or an accumulator to the cell with this row-major number.
  template <class Index, class U>
  KOKKOS_FORCEINLINE_FUNCTION void add(Index cell, const U& term) const {
    m_access.impl_at(Impl::as_index(cell)) += term;
  }

  /// As for a ScatterView: `access()(i, j, k) += x`. Any thread may add, under any `Contribution`.
  template <class Contribution = void>
  KOKKOS_FORCEINLINE_FUNCTION Access access() const {
    // After a copy of the whole, nvcc stores a kernel's accumulators to memory for each term.
    return {m_access.impl_cells, m_access.impl_shape};
  }

  template <class Refused = void>
  void subview() const {
    static_assert(Impl::always_false<Refused>,
                  "ReduceX::ExactScatter has no subview(), as its sums are not numbers until they "
                  "are rounded; drain_into or contribute to a View of your own");
  }

  /// The row-major number of an element, or one that is out of range if an index is.
  template <class... Indices>
  KOKKOS_FUNCTION std::size_t cell(Indices... indices) const {
    const Impl::Found found = m_access.template impl_find<false>(indices...);
    return (found.is_inside && found.given == found.rank) || found.check(cells()) ? found.number
                                                                                  : size();
  }

  /// In a kernel: the correctly rounded sum of a cell that no thread is changing. It is NaN after
  /// any fault since the last reset.
  template <class Index>
  KOKKOS_FUNCTION T round(Index cell) const {
    return m_access.impl_at(Impl::as_index(cell)).round();
  }

  /// In a kernel: adds cell `from` of `source`, which may be this scatter, to cell `to`.
  /// No thread may change `from` meanwhile.
  template <class To = std::size_t, class From = std::size_t>
  KOKKOS_FUNCTION void add_cell(To to, const ExactScatter& source, From from) const {
    take_cell(to, source, from, false);
  }

  /// The same within this scatter, and leaves `from` zero: for ghost and periodic cells.
  template <class To = std::size_t, class From = std::size_t>
  KOKKOS_FUNCTION void move_cell(To to, From from) const {
    take_cell(to, *this, from, true);
  }

  // Each of the rest runs on an instance, or without one, first waits for all of them. An instance
  // that cannot access the cells throws std::invalid_argument. Each throws std::runtime_error for a
  // fault that an earlier drain is known to have met.

  /// Writes the correctly rounded sums to a View of any rank with `size()` elements, and waits.
  /// With `Existing::add`, what is there counts as one more term. After any fault since the last
  /// reset, this throws std::runtime_error and writes nothing.
  template <class Instance, class View, IfView<View> = 0>
  void round_into(const Instance& space, const View& view,
                  Existing existing = Existing::overwrite) const {
    store<Impl::Sweep::round>(space, "ReduceX::ExactScatter::round_into", view, existing);
  }
  template <class View>
  void round_into(const View& view, Existing existing = Existing::overwrite) const {
    round_into(fenced(), view, existing);
  }

  /// As for a ScatterView: `round_into([instance,] view, Existing::add)`.
  template <class... Arguments>
  void contribute_into(const Arguments&... arguments) const {
    round_into(arguments..., Existing::add);
  }

  /// `round_into` and `reset` in one pass. With an instance it does not wait, so a fault that it
  /// meets is thrown by a later call. Until then, no drain writes to its View.
  template <class Instance, class View, IfView<View> = 0>
  void drain_into(const Instance& space, const View& view,
                  Existing existing = Existing::overwrite) const {
    store<Impl::Sweep::drain>(space, "ReduceX::ExactScatter::drain_into", view, existing);
  }
  template <class View>
  void drain_into(const View& view, Existing existing = Existing::overwrite) const {
    const execution_space space = fenced();
    drain_into(space, view, existing);
    if (is_allocated()) impl_store().check(space, "ReduceX::ExactScatter::drain_into");
  }

  /// Waits, and throws std::runtime_error for any fault.
  template <class Instance>
  void check(const Instance& space) const {
    const char* const function = "ReduceX::ExactScatter::check";
    serve<false>(space, function, [&](const auto& own) { impl_store().check(own, function); });
  }
  void check() const { check(fenced()); }

  /// Adds every cell of `other`, which has the same cells.
  template <class Instance>
  void merge(const Instance& space, const ExactScatter& other) const {
    const char* const function = "ReduceX::ExactScatter::merge";
    m_access.impl_shape.require_fit(other.m_access.impl_shape, caller(function), "cells");
    if (other.cells().base == cells().base && size() != 0)
      Impl::refuse(caller(function).name(), "the two are one scatter");
    add_overlap(space, function, other);
  }
  void merge(const ExactScatter& other) const { merge(fenced(), other); }

  /// Copies the sums of a list of cells, unrounded, to a View of std::uint64_t, which it replaces
  /// by a longer one if need be. It waits, and returns how many of those words to send.
  template <class Instance, class List, class Buffer>
  std::size_t pack(const Instance& space, const List& cell_list, Buffer& buffer) const {
    const char* const function = require_packet<List, Buffer>("ReduceX::ExactScatter::pack");
    std::size_t words = 0;
    serve(space, function, [&](const auto& own) {
      words = Impl::pack_cells(impl_store(), own, function, cell_list, buffer);
    });
    return words;
  }
  template <class List, class Buffer>
  std::size_t pack(const List& cell_list, Buffer& buffer) const {
    return pack(fenced(), cell_list, buffer);
  }

  /// Adds what `pack` has made to a list of as many cells. With an instance it does not wait.
  template <class Instance, class List, class Buffer>
  void add_packed(const Instance& space, const List& cell_list, const Buffer& buffer) const {
    const char* const function = require_packet<List, Buffer>("ReduceX::ExactScatter::add_packed");
    serve(space, function, [&](const auto& own) {
      impl_store().throw_held(own, function);
      Impl::carry_cells<false>(cells(), own, cell_list, buffer.data(), buffer.size());
    });
  }
  template <class List, class Buffer>
  void add_packed(const List& cell_list, const Buffer& buffer) const {
    const execution_space space = fenced();
    add_packed(space, cell_list, buffer);
    impl_store().check(space, "ReduceX::ExactScatter::add_packed");
  }

  /// Makes every sum zero, and forgets any fault that no drain has met.
  template <class Instance>
  void reset(const Instance& space) const {
    const char* const function = "ReduceX::ExactScatter::reset";
    if (!Kokkos::SpaceAccessibility<Instance, memory_space>::accessible || !is_at(space))
      return reset();
    serve(space, function, [&](const auto& own) { impl_store().reset(own, function); });
  }
  void reset() const {
    const execution_space space = fenced();
    reset(space), check(space);
  }

  /// As for a ScatterView. It is `reset`, as a scatter never shares a View's memory.
  template <class View>
  void reset_except(const View& /*view*/) const {
    reset();
  }
  template <class Instance, class View>
  void reset_except(const Instance& space, const View& /*view*/) const {
    reset(space);
  }

  /// As for a View: gives this scatter, and not its copies, new cells with these leading extents,
  /// unless it has those. A `view_alloc` may come first, and WideCells last. `resize` keeps the
  /// sums that both shapes have, and `realloc` none.
  template <class... Arguments>
  void resize(const Arguments&... arguments) {
    reshape("ReduceX::ExactScatter::resize", true, arguments...);
  }
  template <class... Arguments>
  void realloc(const Arguments&... arguments) {
    reshape("ReduceX::ExactScatter::realloc", false, arguments...);
  }

  /// A scatter that was never given cells has an empty one.
  Store& impl_store() const {
    static Store empty;
    return m_store.get() != nullptr ? *m_store.get() : empty;
  }
  template <class View>
  static auto impl_instance_for(const View& view) {
    return (std::is_same_v<typename View::memory_space, memory_space> ? Home::of_memory(view.data())
                                                                      : Home{})
        .instance();
  }

 private:
  template <class, class>
  friend class ExactScatter;

  KOKKOS_FORCEINLINE_FUNCTION const auto& cells() const { return m_access.impl_cells; }
  Impl::Caller caller(const char* function) const { return {function, impl_store().form().label}; }

  template <class To, class From>
  KOKKOS_FUNCTION void take_cell(const To& to, const ExactScatter& source, const From& from,
                                 bool moves) const {
    std::uint64_t target = 0, origin = 0;
    if (!cells().admits() || !Impl::to_index(to, cells(), target) ||
        !Impl::to_index(from, cells(), origin))
      return;
    cells().add_cell(target, source.cells(), origin, moves);
    if (source.is_allocated() && source.cells().base != cells().base)
      cells().faults().inherit(source.cells().faults());
  }

  template <class Instance>
  bool is_at(const Instance& space) const {
    return !is_allocated() || Home::of_instance(space).device() == impl_store().home().device();
  }

  /// Calls `work(space)` if there are cells, which Kokkos Tools see as one kernel if it `IsSeen`.
  template <bool IsSeen = true, class Instance, class Work>
  void serve(const Instance& space, const char* function, const Work& work) const {
    if constexpr (!Kokkos::SpaceAccessibility<Instance, memory_space>::accessible) {
      Impl::refuse(caller(function).name(), "the instance is of ", Instance::name(),
                   ", which cannot access cells in ", memory_space::name(), " memory");
    } else if (!is_at(space)) {
      Impl::refuse(caller(function).name(), "the instance is on device ",
                   Home::of_instance(space).device(), ", and the cells are on device ",
                   impl_store().home().device(),
                   "; make the scatter from a View of the instance's device");
    } else if (is_allocated()) {
      std::optional<Impl::ToolsScope> tools;
      if (IsSeen) tools.emplace(Impl::Seen::loop, space, function);
      work(space);
    }
  }

  template <Impl::Sweep What, class Instance, class View>
  void store(const Instance& space, const char* function, const View& view,
             Existing existing) const {
    static_assert(std::is_same_v<typename View::value_type, T>,
                  "ReduceX::ExactScatter<T>: the View to round into must hold T, and not be const");
    static_assert(Impl::reaches_all<Instance, View>,
                  "ReduceX::ExactScatter: the scatter's execution space cannot access the View to "
                  "round into");
    m_access.impl_shape.require_fit(Impl::Shape::of(view), caller(function), "cells");
    serve(space, function, [&](const auto& own) {
      impl_store().template round_into<What>(own, function, view, existing == Existing::add);
    });
  }

  template <class List, class Buffer>
  const char* require_packet(const char* function) const {
    static_assert(
        Impl::is_line<List>() && std::is_integral_v<typename List::value_type>,
        "ReduceX::ExactScatter: the cells to pack or add to are a rank-1 View of integers");
    static_assert(unsigned{Buffer::rank} == 1 &&
                      std::is_same_v<typename Buffer::non_const_value_type, std::uint64_t> &&
                      !std::is_same_v<typename Buffer::array_layout, Kokkos::LayoutStride>,
                  "ReduceX::ExactScatter: the buffer is a contiguous rank-1 View of std::uint64_t");
    static_assert(
        Impl::reaches_all<execution_space, List, Buffer>,
        "ReduceX::ExactScatter: its execution space cannot access the list of cells or the buffer");
    if (!is_allocated()) Impl::refuse(function, "the scatter was never given cells");
    return function;
  }

  /// It waits. The second check lets `other` make room for what it has passed on only as bounds.
  template <class Instance>
  void add_overlap(const Instance& space, const char* function, const ExactScatter& other) const {
    serve(space, function, [&](const auto& reaching) {
      other.template serve<false>(reaching, function, [&](const auto& own) {
        other.impl_store().check(own, function), impl_store().throw_held(own, function);
        Impl::Unseen::loop(own, other.size(),
                           Impl::MergeCells<Scalar, memory_space>{cells(), other.cells()});
        other.impl_store().check(own, function);
      });
    });
  }

  template <class... Arguments>
  void reshape(const char* function, bool keeps, const Arguments&... arguments) {
    const auto given = Impl::property_among<execution_space>(arguments...);
    const execution_space space = given ? *given : fenced();
    const Impl::CellForm& old = impl_store().form();
    const Impl::CellForm form =
        Impl::read_form(function, is_allocated() ? old : Impl::form_of_extents<Space>("", {}),
                        !is_allocated(), arguments...);
    serve<false>(space, function,
                 [&](const auto& own) { impl_store().check(own, function, /*repeats=*/false); });
    if (is_allocated() && form.shape.fits(old.shape) && form.wide_cells == old.wide_cells)
      return keeps ? void() : (reset(space), space.fence());
    const ExactScatter next(form, space, impl_store());
    if (keeps) next.add_overlap(space, function, *this), next.check(space);
    *this = next;
  }

  /// Waits for all instances, and gives one on the cells' device.
  execution_space fenced() const {
    Kokkos::fence();
    if constexpr (std::is_same_v<execution_space, typename Home::Instance>)
      return impl_store().home().instance();
    return {};
  }

  Access m_access;
  Impl::HostShared<Store> m_store;
};

template <class... Properties, class... Option>
ExactScatter(const Kokkos::View<Properties...>&, Option...)
    -> ExactScatter<typename Kokkos::View<Properties...>::non_const_value_type,
                    typename Kokkos::View<Properties...>::memory_space>;

}  // namespace ReduceX
