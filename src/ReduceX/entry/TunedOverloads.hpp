#pragma once

// Shortcuts for Kokkos::parallel_reduce over a tuned policy. Kokkos's own overloads fence once or
// twice after the engine has waited, which costs an H100 over 2 microseconds each, and undoes a
// poll. Where these are passed over, Adaptor.hpp gives the same results.
// Each mirrors one of Kokkos's, so that it is the more specialised.

#include <ReduceX/entry/ParallelReduce.hpp>

namespace ReduceX::Impl {

/// Kokkos takes these by const reference.
template <class Result>
inline constexpr bool is_handle = !is_plain_result<Result> || std::is_pointer_v<Result>;

template <class Result>
using ResultSpace = typename Plain<decltype(Impl::as_reducer(
    std::declval<Result&>()))>::result_view_type::memory_space;
template <class... Results>
inline constexpr bool any_on_device =
    (!std::is_same_v<ResultSpace<Results>, Kokkos::HostSpace> || ...);

}  // namespace ReduceX::Impl

namespace Kokkos {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_OVERLOAD(handle, Qualified)                                              \
  template <class Policy, class F, class Result>                                              \
  std::enable_if_t<ReduceX::Impl::is_handle<Result> == handle> parallel_reduce(               \
      const std::string& label, const ReduceX::TunedPolicy<Policy>& policy, const F& functor, \
      Qualified& result) {                                                                    \
    ReduceX::Impl::ParallelReduce{}(label, policy, functor, result);                          \
  }                                                                                           \
  template <class Policy, class F, class Result>                                              \
  std::enable_if_t<ReduceX::Impl::is_handle<Result> == handle> parallel_reduce(               \
      const ReduceX::TunedPolicy<Policy>& policy, const F& functor, Qualified& result) {      \
    ReduceX::Impl::ParallelReduce{}(policy, functor, result);                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
REDUCEX_IMPL_OVERLOAD(false, Result)
REDUCEX_IMPL_OVERLOAD(true, const Result)
#undef REDUCEX_IMPL_OVERLOAD

template <class Policy, class F, class First, class Second, class... Rest>
void parallel_reduce(const std::string& label, const ReduceX::TunedPolicy<Policy>& policy,
                     const F& functor, First&& first, Second&& second, Rest&&... rest) {
  ReduceX::Impl::ParallelReduce{}(label, policy, functor, first, second, rest...);
  // With several results, Kokkos promises that even those in Views on the device are ready.
  if (ReduceX::Impl::any_on_device<First, Second, Rest...>) policy.space().fence();
}

template <class Policy, class F, class First, class Second, class... Rest>
void parallel_reduce(const ReduceX::TunedPolicy<Policy>& policy, const F& functor, First&& first,
                     Second&& second, Rest&&... rest) {
  Kokkos::parallel_reduce(std::string(), policy, functor, first, second, rest...);
}

}  // namespace Kokkos
