#pragma once

// The free functions that code with a ScatterView calls.

#include <ReduceX/algorithm/scatter/ExactScatter.hpp>

namespace Kokkos::Experimental {
struct ScatterSum;
}

namespace ReduceX {

/// An ExactScatter with a cell for each element of `view`, and a pool that suits its size, unless
/// WideCells follows. It takes Kokkos's tags for duplication and contribution, and needs neither.
template <class Op = Kokkos::Experimental::ScatterSum, class Duplication = void,
          class Contribution = void, class... Properties, class... Option>
auto create_scatter_view(const Kokkos::View<Properties...>& view, Option... wide) {
  static_assert(std::is_same_v<Op, Kokkos::Experimental::ScatterSum>,
                "ReduceX::create_scatter_view only sums; for ScatterProd, ScatterMin or "
                "ScatterMax, keep a ScatterView");
  using Scatter = decltype(ExactScatter(view));
  return Scatter(Impl::form_of_view(view, {}, wide...), Scatter::impl_instance_for(view));
}
template <class Op, class... Properties>
auto create_scatter_view(Op /*sum*/, const Kokkos::View<Properties...>& view) {
  return ReduceX::create_scatter_view<Op>(view);
}
template <class Op, class Duplication, class Contribution, class... Properties>
auto create_scatter_view(Op /*sum*/, Duplication /*any*/, Contribution /*any*/,
                         const Kokkos::View<Properties...>& view) {
  return ReduceX::create_scatter_view<Op>(view);
}

/// The same from extents, which WideCells may follow.
template <class T, class Space = Kokkos::DefaultExecutionSpace::memory_space, class... Arguments>
auto create_scatter_view(const std::string& label, const Arguments&... arguments) {
  using Memory = typename Space::memory_space;
  return ExactScatter<T, Memory>(Impl::form_of_extents<Space>(label, {}, arguments...),
                                 Impl::Home<Memory>{}.instance());
}

/// Adds the scatter's sums to `view`, with one rounding, and waits.
template <class View, class T, class Space>
void contribute(const View& view, const ExactScatter<T, Space>& scatter) {
  scatter.contribute_into(view);
}
template <class Instance, class View, class T, class Space>
void contribute(const Instance& space, const View& view, const ExactScatter<T, Space>& scatter) {
  scatter.contribute_into(space, view);
}

}  // namespace ReduceX

namespace Kokkos {

// Each also takes a `view_alloc` or `WithoutInitializing` first.
#define REDUCEX_IMPL_RESHAPE(name)                                                     \
  template <class T, class Space, class... Arguments>                                  \
  void name(ReduceX::ExactScatter<T, Space>& scatter, const Arguments&... arguments) { \
    scatter.name(arguments...);                                                        \
  }                                                                                    \
  template <class Properties, class T, class Space, class... Arguments>                \
  void name(const Properties& properties, ReduceX::ExactScatter<T, Space>& scatter,    \
            const Arguments&... arguments) {                                           \
    scatter.name(properties, arguments...);                                            \
  }
REDUCEX_IMPL_RESHAPE(resize)
REDUCEX_IMPL_RESHAPE(realloc)
#undef REDUCEX_IMPL_RESHAPE

namespace Experimental {
using ReduceX::contribute;
}

}  // namespace Kokkos
