#pragma once

// Routes Kokkos::parallel_reduce over a nested range to ours, which is faster, takes a `T&` lambda,
// and sends only a few words through Kokkos's buffers.

#include <ReduceX/entry/Combined.hpp>
#include <ReduceX/entry/ParallelReduce.hpp>

namespace ReduceX::Impl {

template <class Range, class F, class Space, class... Reducers, std::size_t... I>
KOKKOS_FORCEINLINE_FUNCTION void reduce_nested_combined(
    const Range& range, const F& functor,
    const Kokkos::Impl::CombinedReducer<Space, Reducers...>& combined,
    std::index_sequence<I...> each) {
  Impl::reduce_nested(range, functor, each, Impl::reducer_in<I, Reducers>(combined)...);
}

}  // namespace ReduceX::Impl

namespace Kokkos {

// One result. To be more specialised than each of Kokkos's overloads, these name the range and its
// team. A template that was defined before this header passes them over: see TeamReduce.hpp.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_OVERLOAD(Range, ExecutionSpace, Exact)                                       \
  template <class Index, class F, class T, class Space>                                           \
  KOKKOS_FORCEINLINE_FUNCTION void parallel_reduce(                                               \
      const Impl::Range<Index, TeamPolicy<ExecutionSpace>::member_type>& range, const F& functor, \
      const ReduceX::Exact<T, Space>& reducer) {                                                  \
    ReduceX::Impl::reduce_nested(range, functor, std::index_sequence<0>{}, reducer);              \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define REDUCEX_IMPL_OVERLOADS(ExecutionSpace)                                 \
  REDUCEX_IMPL_FOR_EACH_RANGE(REDUCEX_IMPL_OVERLOAD, ExecutionSpace, ExactSum) \
  REDUCEX_IMPL_FOR_EACH_RANGE(REDUCEX_IMPL_OVERLOAD, ExecutionSpace, Mpi::ExactSum)
REDUCEX_IMPL_FOR_EACH_SPACE(REDUCEX_IMPL_OVERLOADS)
#undef REDUCEX_IMPL_OVERLOADS
#undef REDUCEX_IMPL_OVERLOAD

/// Several results. Kokkos combines them and calls this unqualified, with a memory space among the
/// arguments' types, so every caller finds it.
template <class Range, class F, class Space, class... Reducers,
          std::enable_if_t<ReduceX::Impl::is_nested_range<Range> &&
                               ReduceX::Impl::any_exact_sum<Reducers...>,
                           int> = 0>
KOKKOS_FORCEINLINE_FUNCTION void parallel_reduce(
    const Range& range, const Impl::CombinedReductionFunctorWrapper<F, Space, Reducers...>& wrapper,
    Impl::CombinedReducer<Space, Reducers...>& combined) {
  ReduceX::Impl::reduce_nested_combined(range, ReduceX::Impl::only_member<F>(wrapper), combined,
                                        std::index_sequence_for<Reducers...>{});
}

#if KOKKOS_VERSION >= 40000
// Kokkos's own take only a plain variable, which these leave to it.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_OVERLOAD(Box, Qualifier)                      \
  template <class Rank, class Team, class F, class T, class Space> \
  KOKKOS_FORCEINLINE_FUNCTION void parallel_reduce(                \
      const Box<Rank, Team>& box, const F& functor,                \
      Qualifier ReduceX::ExactSum<T, Space>& reducer) {            \
    ReduceX::Impl::ParallelReduce{}(box, functor, reducer);        \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define REDUCEX_IMPL_OVERLOADS(Box) REDUCEX_IMPL_OVERLOAD(Box, const) REDUCEX_IMPL_OVERLOAD(Box, )
REDUCEX_IMPL_OVERLOADS(TeamThreadMDRange)
REDUCEX_IMPL_OVERLOADS(ThreadVectorMDRange)
REDUCEX_IMPL_OVERLOADS(TeamVectorMDRange)
#undef REDUCEX_IMPL_OVERLOADS
#undef REDUCEX_IMPL_OVERLOAD
#else
/// Kokkos 3 has no nested reduction with several results.
template <class Range, class F, class First, class Second, class... Rest,
          std::enable_if_t<ReduceX::Impl::is_nested_range<Range>, int> = 0>
KOKKOS_FORCEINLINE_FUNCTION void parallel_reduce(const Range& range, const F& functor,
                                                 First&& first, Second&& second, Rest&&... rest) {
  ReduceX::parallel_reduce(range, functor, first, second, rest...);
}
#endif

}  // namespace Kokkos
