#pragma once

// Lets a tuned policy go wherever else a Kokkos policy goes.

#include <ReduceX/engine/Dispatch.hpp>

namespace ReduceX::Impl {

/// parallel_for on the GPU engine. Kokkos calls the Tools hooks around it.
template <class F, class Policy>
class GpuLoop {
 public:
  // Both outlive this, which is a temporary of Kokkos::parallel_for.
  GpuLoop(const F& functor, const TunedPolicy<Policy>& policy)
      : m_functor(functor), m_policy(policy) {}

  void execute() const {
    Impl::loop_on_gpu(Impl::untuned(m_policy), Impl::hints_of(m_policy), m_functor);
  }

 private:
  const F& m_functor;
  const TunedPolicy<Policy>& m_policy;
};

/// parallel_for in Kokkos's kernel, where the hints are only checked.
template <class F, class Policy>
class KokkosLoop {
 public:
  KokkosLoop(const F& functor, const TunedPolicy<Policy>& policy)
      : m_loop(functor, policy), m_policy(policy) {}

  void execute() {
    const Hints hints = Impl::hints_of(m_policy);
    check_unused_hints(Impl::loop_request(Impl::untuned(m_policy), hints),
                       m_policy.space().concurrency());
    m_loop.execute();
    record_launch(Kind::loop, {Engine::kokkos});
  }

 private:
  Kokkos::Impl::ParallelFor<F, Policy, typename Policy::execution_space> m_loop;
  const TunedPolicy<Policy>& m_policy;
};

template <class F, class Policy>
using Loop = std::conditional_t<SpaceTraits<typename Policy::execution_space>::is_gpu &&
                                    !PolicyTraits<Policy>::is_team,
                                GpuLoop<F, Policy>, KokkosLoop<F, Policy>>;

}  // namespace ReduceX::Impl

namespace Kokkos::Impl {

template <class F, class Policy, class Space>
class ParallelFor<F, ReduceX::TunedPolicy<Policy>, Space> : public ReduceX::Impl::Loop<F, Policy> {
 public:
  ParallelFor(const F& functor, const ReduceX::TunedPolicy<Policy>& policy)
      : ReduceX::Impl::Loop<F, Policy>(functor, policy) {}
};

#define REDUCEX_IMPL_NO_SCAN                    \
  static_assert(ReduceX::Impl::always_false<F>, \
                "ReduceX::tune: hints do not steer parallel_scan; give it the untuned policy")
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
