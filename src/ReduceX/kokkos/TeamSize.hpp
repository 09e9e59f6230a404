#pragma once

// `team_size_max` answers for a user's functor in Kokkos's kernel. Wrapped by us, it may need more
// registers, and on CUDA that team may then not fit. HIP compiles every kernel for the largest.

#include <Kokkos_Core.hpp>
#include <ReduceX/kokkos/Unseen.hpp>

namespace ReduceX::Impl {

/// A reduction, or with no reducer a loop.
template <class Policy, class F, class... Reducer>
void run_at_any_team_size(const Policy& policy, const F& functor, const Reducer&... reducer) {
  Unseen::run(policy, functor, reducer...);
}

// With relocatable device code, a bounded kernel cannot call a function that was compiled apart.
#if defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)

/// Kokkos 5 renamed the form that takes a reducer as its kernel holds it.
template <class Policy, class F, class Held>
auto largest_team(const Policy& policy, const F& functor, const Held& held, int /*preferred*/)
    -> decltype(policy.team_size_max_internal(functor, held, Kokkos::ParallelReduceTag{})) {
  return policy.team_size_max_internal(functor, held, Kokkos::ParallelReduceTag{});
}
template <class Policy, class F, class Held>
int largest_team(const Policy& policy, const F& functor, const Held& held, long /*otherwise*/) {
  return policy.team_size_max(functor, held, Kokkos::ParallelReduceTag{});
}

template <class Policy, class F, class Reducer>
int largest_team(const Policy& policy, const F& functor, const Reducer& reducer) {
  return Impl::largest_team(policy, functor, Unseen::Held<Policy, Reducer>(reducer), 0);
}
template <class Policy, class F>
int largest_team(const Policy& policy, const F& functor) {
  return policy.team_size_max(functor, Kokkos::ParallelForTag{});
}

/// A team that does not fit runs a second kernel, which is compiled for the largest block.
template <class... Properties, class F, class... Reducer>
void run_at_any_team_size(const Kokkos::TeamPolicy<Properties...>& policy, const F& functor,
                          const Reducer&... reducer) {
  using Policy = Kokkos::TeamPolicy<Properties...>;
  if constexpr (std::is_same_v<typename Policy::execution_space, Kokkos::Cuda> &&
                Policy::launch_bounds::maxTperB == 0) {
    constexpr int always_fits = 256;  // Even with 255 registers a thread.
    const int lanes = policy.impl_vector_length();
    if (policy.team_size() * lanes > always_fits &&
        policy.team_size() > Impl::largest_team(policy, functor, reducer...)) {
      Kokkos::TeamPolicy<Kokkos::Cuda, typename Policy::work_tag, Kokkos::LaunchBounds<1024>>
          bounded(policy.space(), policy.league_size(), policy.team_size(), lanes);
      for (const int level : {0, 1}) {
        bounded.set_scratch_size(level, Kokkos::PerTeam(policy.team_scratch_size(level)),
                                 Kokkos::PerThread(policy.thread_scratch_size(level)));
      }
      return Unseen::run(bounded, functor, reducer...);
    }
  }
  Unseen::run(policy, functor, reducer...);
}

#endif

}  // namespace ReduceX::Impl
