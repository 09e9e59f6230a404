#pragma once

// A Kokkos Graph bypasses the adaptor, and would drop hints or leave an exact sum unrounded in a
// View of T. These turn both into errors that say so.

#include <ReduceX/reducer/ExactSum.hpp>
#include <ReduceX/tuning/TunedPolicy.hpp>

namespace Kokkos::Impl {

// Outside graphs, only the adaptor that ours replaces uses this. The condition is spelled as in
// Kokkos's own specialisation for reducers, which makes this the more specialised.
#if KOKKOS_VERSION < 40000
#define REDUCEX_IMPL_IS_REDUCER is_reducer_type
#else
#define REDUCEX_IMPL_IS_REDUCER is_reducer
#endif
// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_REFUSE(Exact)                                                                \
  template <class T, class Space, class F>                                                        \
  struct ParallelReduceReturnValue<                                                               \
      std::enable_if_t<Kokkos::REDUCEX_IMPL_IS_REDUCER<Exact<T, Space>>::value>, Exact<T, Space>, \
      F> {                                                                                        \
    static_assert(                                                                                \
        ReduceX::Impl::always_false<F>,                                                           \
        "ReduceX::ExactSum does not work in a Kokkos Graph; reduce after submitting it");         \
  }
// NOLINTEND(bugprone-macro-parentheses)
REDUCEX_IMPL_REFUSE(ReduceX::ExactSum);
REDUCEX_IMPL_REFUSE(ReduceX::Mpi::ExactSum);
#undef REDUCEX_IMPL_REFUSE
#undef REDUCEX_IMPL_IS_REDUCER

template <class Policy>
struct _add_graph_kernel_tag;  // NOLINT(bugprone-reserved-identifier): Kokkos's name.
template <class Policy>
struct _add_graph_kernel_tag<ReduceX::TunedPolicy<Policy>> {
  static_assert(ReduceX::Impl::always_false<Policy>, REDUCEX_IMPL_NO_GRAPH);
};

}  // namespace Kokkos::Impl
