#pragma once

// What a scatter is made from: extents, and at most one option after them.

#include <ReduceX/algorithm/scatter/CellStore.hpp>
#include <ReduceX/number/Exactly.hpp>

namespace ReduceX {

/// Asks for an ExactScatter's compact form: 32 bytes a sum, for terms up to this magnitude.
struct LargestMagnitude {
  double value;
};

/// How many cells of an ExactScatter can need the whole range at once, until its pool grows.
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
inline constexpr bool is_scatter_argument =
    std::is_integral_v<NumberOf<Argument>> || std::is_same_v<Argument, WideCells> ||
    std::is_same_v<Argument, LargestMagnitude>;

inline std::uint64_t default_wide_cells(std::uint64_t cells) {
  return std::max<std::uint64_t>(cells / 32, 1024);
}

/// Changes a form by a call's arguments. The extents that they give come first; any others stay.
class FormReader {
 public:
  FormReader(const char* function, CellForm& form) : m_function(function), m_form(form) {}

  /// Returns the number of extents given.
  template <class... Arguments>
  unsigned read(const Arguments&... arguments) {
    static_assert((is_scatter_argument<Arguments> && ...),
                  "ReduceX::ExactScatter: give integer extents, and then at most one of WideCells "
                  "and LargestMagnitude");
    constexpr unsigned extents = (0U + ... + (std::is_integral_v<NumberOf<Arguments>> ? 1 : 0));
    static_assert(extents <= Shape::max_rank, "ReduceX::ExactScatter: too many extents");
    static_assert(sizeof...(Arguments) <= extents + 1,
                  "ReduceX::ExactScatter: the compact form has no pool, so give at most one of "
                  "WideCells and LargestMagnitude");
    (take(arguments), ...);
    std::uint64_t size = 1;
    for (unsigned d = 0; d < std::max(m_given, m_form.shape.rank); ++d) {
      if (__builtin_mul_overflow(size, m_form.shape.extent[d], &size))
        refuse(m_function, "the extents make 2^64 cells or more");
    }
    return m_given;
  }

 private:
  template <class Argument>
  void take(const Argument& argument) {
    if constexpr (std::is_same_v<Argument, WideCells>) {
      m_form.wide_cells = argument.count;
    } else if constexpr (std::is_same_v<Argument, LargestMagnitude>) {
      m_form.largest = argument.value;
    } else if constexpr (is_scatter_argument<Argument>) {
      const auto extent = static_cast<NumberOf<Argument>>(argument);
      if (extent != 0 && !(extent > 0))
        refuse(m_function, "extent " + std::to_string(m_given) + " is negative");
      m_form.shape.extent[m_given++] = static_cast<std::uint64_t>(extent);
    }
  }

  const char* m_function;
  CellForm& m_form;
  unsigned m_given = 0;
};

/// The form for extents, which are stored as a View of `Space` would store them.
template <class Space, class... Arguments>
CellForm form_of_extents(const char* function, const Arguments&... arguments) {
  CellForm form;
  form.shape.rank = 0;
  form.shape.rank = FormReader(function, form).read(arguments...);
  form.column_major =
      std::is_same_v<typename Space::execution_space::array_layout, Kokkos::LayoutLeft>;
  return form;
}

template <class View>
CellForm form_of_view(const View& view, std::optional<std::uint64_t> wide_cells = {}) {
  CellForm form{Shape::of(view)};
  form.wide_cells = wide_cells;
  using Layout = typename View::array_layout;
  form.column_major = std::is_same_v<Layout, Kokkos::LayoutStride>
                          ? form.shape.is_column_major()
                          : std::is_same_v<Layout, Kokkos::LayoutLeft>;
  return form;
}

/// A form with other leading extents. A pool that was asked for at full size keeps that, and any
/// other stays at least as large as its present `wide_cells`, unless the arguments give its size.
template <class... Arguments>
CellForm reshaped_form(const char* function, CellForm form, std::uint64_t wide_cells,
                       const Arguments&... arguments) {
  const auto asked = std::exchange(form.wide_cells, {});
  const bool is_lean =
      asked && (*asked < form.shape.size() || *asked == default_wide_cells(form.shape.size()));
  const unsigned given = FormReader(function, form).read(arguments...);
  if (given > form.shape.rank) {
    refuse(function, std::to_string(given) + " extents were given, but the scatter's rank is " +
                         std::to_string(form.shape.rank));
  }
  if (is_lean && !form.wide_cells)
    form.wide_cells = std::max(wide_cells, default_wide_cells(form.shape.size()));
  return form;
}

}  // namespace Impl
}  // namespace ReduceX
