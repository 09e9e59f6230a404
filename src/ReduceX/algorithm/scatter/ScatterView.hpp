#pragma once

// The free functions that code with a ScatterView calls.

#include <ReduceX/algorithm/scatter/ExactScatter.hpp>

namespace ReduceX {

/// The lean ExactScatter, with a cell for each element of `view`.
template <class... Properties>
auto create_scatter_view(const Kokkos::View<Properties...>& view, WideCells wide) {
  return ExactScatter(view, wide);
}

/// Its pool starts with one cell in 32, but at least 1,024.
template <class... Properties>
auto create_scatter_view(const Kokkos::View<Properties...>& view) {
  return ExactScatter(view, WideCells{Impl::default_wide_cells(view.size())});
}

/// The same from extents, which WideCells may follow.
template <class T, class Space = Kokkos::DefaultExecutionSpace::memory_space, class... Arguments>
auto create_scatter_view(const std::string& label, const Arguments&... arguments) {
  Impl::CellForm form = Impl::form_of_extents<Space>("ReduceX::create_scatter_view", arguments...);
  if (!form.wide_cells) form.wide_cells = Impl::default_wide_cells(form.shape.size());
  return ExactScatter<T, typename Space::memory_space>(form, label);
}

/// Adds the scatter's sums to `view`, with one rounding.
template <class View, class T, class Space>
void contribute(const View& view, const ExactScatter<T, Space>& scatter) {
  scatter.contribute_into(view);
}

}  // namespace ReduceX

namespace Kokkos {

template <class T, class Space, class... Arguments>
void resize(ReduceX::ExactScatter<T, Space>& scatter, const Arguments&... arguments) {
  scatter.resize(arguments...);
}

template <class T, class Space, class... Arguments>
void realloc(ReduceX::ExactScatter<T, Space>& scatter, const Arguments&... arguments) {
  scatter.realloc(arguments...);
}

namespace Experimental {
using ReduceX::contribute;
}

}  // namespace Kokkos
