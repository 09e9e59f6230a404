#pragma once

// What a scatter is made from: extents, and WideCells after them.

#include <ReduceX/algorithm/scatter/CellIndex.hpp>
#include <ReduceX/algorithm/scatter/CellStore.hpp>

namespace ReduceX {

/// How many cells of a GPU's ExactScatter can keep their small terms at once, until its pool grows.
struct WideCells {
  template <class Count, std::enable_if_t<std::is_integral_v<Count>, int> = 0>
  explicit WideCells(Count cells) : count(static_cast<std::size_t>(cells)) {
    if (cells != 0 && !(cells > 0)) Impl::refuse("ReduceX::WideCells", "the count is negative");
  }
  std::size_t count;
};

/// What `round_into` and `drain_into` do with the values that are in their View.
enum class Existing { overwrite, add };

namespace Impl {

template <class Argument>
inline constexpr bool is_extent = std::is_integral_v<NumberOf<Argument>>;

/// Changes a form by a call's arguments. The extents that they give come first, and any others
/// stay. With `is_new`, there are no others.
template <class... Arguments>
CellForm read_form(const char* function, CellForm form, bool is_new,
                   const Arguments&... arguments) {
  static_assert(
      ((is_extent<Arguments> || std::is_same_v<Arguments, WideCells> || is_view_alloc<Arguments>) &&
       ...),
      "ReduceX::ExactScatter: give integer extents, and then WideCells if that is wanted");
  constexpr unsigned extents = (0U + ... + (is_extent<Arguments> ? 1 : 0));
  static_assert(extents <= Shape::max_rank, "ReduceX::ExactScatter: too many extents");
  if (is_new) form.shape.rank = extents;
  if (int{extents} > static_cast<int>(form.shape.rank))
    refuse(function, extents, " extents were given, but the scatter's rank is ", form.shape.rank);

  unsigned given = 0;
  bool has_count = false;
  [[maybe_unused]] const auto take = [&](const auto& argument) {
    using Argument = Plain<decltype(argument)>;
    if constexpr (std::is_same_v<Argument, WideCells>) {
      form.wide_cells = argument.count, has_count = true;
    } else if constexpr (is_extent<Argument>) {
      form.shape.extent[given++] = Impl::as_index(argument);
      if (form.shape.extent[given - 1] >> 63 != 0)
        refuse(function, "extent ", given - 1, " is negative");
    }
  };
  (take(arguments), ...);
  std::uint64_t size = 1;
  for (unsigned d = 0; d < form.shape.rank; ++d) {
    if (__builtin_mul_overflow(size, form.shape.extent[d], &size))
      refuse(function, "the extents make 2^64 cells or more");
  }
  if (has_count && form.wide_cells >= size) form.wide_cells = form.every_cell;
  return form;
}

/// The form for extents, which are stored as a View of `Space` would store them.
template <class Space, class... Arguments>
CellForm form_of_extents(const std::string& label, std::optional<std::uint64_t> wide_cells,
                         const Arguments&... arguments) {
  constexpr bool left =
      std::is_same_v<typename Space::execution_space::array_layout, Kokkos::LayoutLeft>;
  return Impl::read_form("ReduceX::ExactScatter", {label, {}, left, wide_cells}, true,
                         arguments...);
}

template <class View, class... Option>
CellForm form_of_view(const View& view, std::optional<std::uint64_t> wide_cells, Option... wide) {
  using Order = typename View::array_layout;
  const Shape shape = Shape::of(view);
  const bool left = std::is_same_v<Order, Kokkos::LayoutStride>
                        ? shape.rank > 1 && shape.stride[0] < shape.stride[shape.rank - 1]
                        : std::is_same_v<Order, Kokkos::LayoutLeft>;
  return Impl::read_form("ReduceX::ExactScatter", {view.label(), shape, left, wide_cells}, false,
                         wide...);
}

}  // namespace Impl
}  // namespace ReduceX
