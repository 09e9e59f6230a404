#pragma once

// Lets a tuned policy go wherever else a Kokkos policy goes.

#include <ReduceX/algorithm/Loop.hpp>
#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/call/PolicyTraits.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <ReduceX/kokkos/Tools.hpp>
#include <ReduceX/kokkos/Unseen.hpp>

namespace ReduceX::Impl {

/// parallel_for on the GPU engine, or else in Kokkos's kernel, where the hints are only checked.
template <class Policy, class F>
void tuned_loop(std::string_view label, const TunedPolicy<Policy>& policy, const F& functor) {
  using Space = typename Policy::execution_space;
  const Hints hints = Impl::hints_of(policy);
  const auto domain = PolicyTraits<Policy>::template domain<F>(policy, List<>{});
  const Caller caller{"ReduceX: parallel_for", label};
  const SpaceDefaults& defaults = defaults_of<Space>();
  const Request request{caller, defaults, hints, Kind::loop, domain.rank, domain.length, 0};
  if constexpr (SpaceTraits<Space>::is_gpu && !PolicyTraits<Policy>::is_team) {
    Gpu::loop<DeviceOf<Space>, typename Policy::launch_bounds>(
        DeviceOf<Space>::launcher(policy.space(), request), domain, functor);
  } else {
    Impl::run_unsteered(request, policy.space(),
                        [&] { Unseen::loop(Impl::untuned(policy), functor); });
    record_launch(Kind::loop, {Engine::kokkos});
  }
}

}  // namespace ReduceX::Impl

namespace Kokkos {

/// Kokkos would not pass the label on. A template from before this header passes this over.
template <class Policy, class F>
void parallel_for(const std::string& label, const ReduceX::TunedPolicy<Policy>& policy,
                  const F& functor) {
  namespace Own = ReduceX::Impl;
  Own::require_kokkos("Kokkos::parallel_for");
  const Own::ToolsScope tools(Own::Seen::loop, policy.space(), label, typeid(F).name());
  Own::tuned_loop(label, policy, functor);
}

}  // namespace Kokkos

namespace Kokkos::Impl {

template <class F, class Policy, class Space>
class ParallelFor<F, ReduceX::TunedPolicy<Policy>, Space> {
  // Both outlive this, which is a temporary of Kokkos::parallel_for.
  const F& m_functor;
  const ReduceX::TunedPolicy<Policy>& m_policy;

 public:
  ParallelFor(const F& functor, const ReduceX::TunedPolicy<Policy>& policy)
      : m_functor(functor), m_policy(policy) {}
  void execute() const { ReduceX::Impl::tuned_loop({}, m_policy, m_functor); }
};

#define REDUCEX_IMPL_NO_SCAN                                                                    \
  static_assert(ReduceX::Impl::always_false<F>,                                                 \
                "ReduceX::tune: hints do not steer parallel_scan without an ExactSum; give it " \
                "the untuned policy")
template <class F, class Policy, class Space>
class ParallelScan<F, ReduceX::TunedPolicy<Policy>, Space> {
  REDUCEX_IMPL_NO_SCAN;
};
template <class F, class Policy, class Total, class Space>
class ParallelScanWithTotal<F, ReduceX::TunedPolicy<Policy>, Total, Space> {
  REDUCEX_IMPL_NO_SCAN;
};
#undef REDUCEX_IMPL_NO_SCAN

/// `require` and `prefer` keep the hints.
template <class Specification, class Policy, class Trait>
struct PolicyTraitAdaptor<Specification, ReduceX::TunedPolicy<Policy>, Trait> {
  using type =
      ReduceX::TunedPolicy<typename PolicyTraitAdaptor<Specification, Policy, Trait>::type>;
};

}  // namespace Kokkos::Impl
