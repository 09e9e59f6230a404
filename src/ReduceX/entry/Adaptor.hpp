#pragma once

// Routes Kokkos::parallel_reduce to the engine when a call names an ExactSum or a tuned policy.
// Every overload ends in ParallelReduceAdaptor, in Kokkos 3.4 to 5.2. Overloads alone would be
// passed over, silently, by templates defined before this header. A call that names nothing of ours
// matches nothing here, so files that include ReduceX agree with files that do not.

#include <ReduceX/algorithm/reduce/Dispatch.hpp>
#include <ReduceX/entry/Combined.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>

namespace ReduceX::Impl {

template <class Policy, class F, class Result>
struct Adaptor {
  static void execute(const std::string& label, const Policy& policy, const F& functor,
                      Result& result) {
    require_kokkos("Kokkos::parallel_reduce");
    Impl::reduce(label, policy, functor, result);
  }
};

template <class Policy, class F, class Space, class... Reducers>
struct Adaptor<Policy, Kokkos::Impl::CombinedReductionFunctorWrapper<F, Space, Reducers...>,
               Kokkos::Impl::CombinedReducer<Space, Reducers...>> {
  template <class Wrapper, class Combined>
  static void execute(const std::string& label, const Policy& policy, const Wrapper& wrapper,
                      Combined& combined) {
    require_kokkos("Kokkos::parallel_reduce");
    execute(label, policy, Impl::only_member<F>(wrapper), combined,
            std::index_sequence_for<Reducers...>{});
  }

 private:
  template <class Combined, std::size_t... I>
  static void execute(const std::string& label, const Policy& policy, const F& functor,
                      Combined& combined, std::index_sequence<I...> /*each*/) {
    if constexpr (any_exact_sum<Reducers...>) {
      Impl::reduce(label, policy, functor, Impl::reducer_in<I, Reducers>(combined)...);
    } else {
      // Kokkos copies its combined value to the reducers' Views afterwards.
      auto& values = *combined.view().data();
      [&](const auto&... results) {
        Impl::reduce(label, policy, functor, results...);
      }(Redirected<Reducers>{Impl::reducer_in<I, Reducers>(combined),
                             values.template get<I, typename Reducers::value_type>()}...);
    }
  }
};

}  // namespace ReduceX::Impl

namespace Kokkos::Impl {

template <class Policy, class F, class Result>
struct ParallelReduceAdaptor<ReduceX::TunedPolicy<Policy>, F, Result>
    : ReduceX::Impl::Adaptor<ReduceX::TunedPolicy<Policy>, F, Result> {};

// The engine has waited for whatever must be ready. Kokkos's fence would only cost time.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_ROUTE(Exact)                                                    \
  template <class Policy, class F, class T, class Space>                             \
  struct ParallelReduceAdaptor<Policy, F, Exact<T, Space>>                           \
      : ReduceX::Impl::Adaptor<Policy, F, Exact<T, Space>> {};                       \
  template <class Policy, class F, class T, class Space>                             \
  struct ParallelReduceAdaptor<ReduceX::TunedPolicy<Policy>, F, Exact<T, Space>>     \
      : ReduceX::Impl::Adaptor<ReduceX::TunedPolicy<Policy>, F, Exact<T, Space>> {}; \
  template <class ExecutionSpace, class T, class Space>                              \
  struct ParallelReduceFence<ExecutionSpace, Exact<T, Space>> {                      \
    template <class... Arguments>                                                    \
    static void fence(const Arguments&... /*arguments*/) {}                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
REDUCEX_IMPL_ROUTE(ReduceX::ExactSum);
REDUCEX_IMPL_ROUTE(ReduceX::Mpi::ExactSum);
#undef REDUCEX_IMPL_ROUTE

template <class Policy, class F, class... Reducers>
struct ParallelReduceAdaptor<
    Policy, F,
    CombinedReducer<std::enable_if_t<ReduceX::Impl::any_exact_sum<Reducers...> &&
                                         !ReduceX::Impl::is_tuned<Policy>,
                                     HostSpace>,
                    Reducers...>>
    : ReduceX::Impl::Adaptor<Policy, F, CombinedReducer<HostSpace, Reducers...>> {};

}  // namespace Kokkos::Impl
