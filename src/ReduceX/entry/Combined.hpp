#pragma once

#include <ReduceX/kokkos/PrivateLayout.hpp>
#include <ReduceX/reducer/ExactSum.hpp>

namespace ReduceX::Impl {

/// Kokkos's combined reducer, without its copying of values to Views, which an ExactSum's
/// accumulator does not fit. The engine has stored the results already.
template <class Space, class... Reducers>
struct ExactCombinedReducer
    : Kokkos::Impl::CombinedReducerImpl<std::index_sequence_for<Reducers...>, Space, Reducers...> {
  using Base =
      Kokkos::Impl::CombinedReducerImpl<std::index_sequence_for<Reducers...>, Space, Reducers...>;
  using Base::Base;
  using reducer = Kokkos::Impl::CombinedReducer<Space, Reducers...>;

  KOKKOS_FUNCTION bool references_scalar() const { return false; }

  template <class... Arguments>
  static void write_value_back_to_original_references(const Arguments&... /*arguments*/) {
    require_stack_room<Tuple<
        std::conditional_t<is_exact_sum<Reducers>, typename Reducers::value_type, Nothing>...>>();
  }

  template <class... Arguments>
  KOKKOS_FUNCTION static void write_value_back_to_original_references_on_device(
      const Arguments&... /*arguments*/) {}
};

}  // namespace ReduceX::Impl

#define REDUCEX_IMPL_COMBINE_IN(Space)                                                            \
  template <class... Reducers>                                                                    \
  struct CombinedReducer<std::enable_if_t<ReduceX::Impl::any_exact_sum<Reducers...>, Space>,      \
                         Reducers...> : ReduceX::Impl::ExactCombinedReducer<Space, Reducers...> { \
    using ReduceX::Impl::ExactCombinedReducer<Space, Reducers...>::ExactCombinedReducer;          \
  }

namespace Kokkos::Impl {
REDUCEX_IMPL_COMBINE_IN(HostSpace);
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
REDUCEX_IMPL_COMBINE_IN(DefaultExecutionSpace::memory_space);
#endif
}  // namespace Kokkos::Impl

#undef REDUCEX_IMPL_COMBINE_IN
