#pragma once

// A TeamPolicy on a GPU. Kokkos's kernel runs the teams and joins the ordinary values. Exact terms
// go straight to global sums, so that no thread has to hold an accumulator. Our kernel collects.

#include <ReduceX/engine/KokkosKernel.hpp>
#include <ReduceX/engine/gpu/Reduce.hpp>

namespace ReduceX::Impl::Gpu {

template <class Device>
struct TeamSink {
  template <class Part>
  using Total = Nothing;

  Plan plan;

  template <class Reduction, class Totals, class... Leading>
  KOKKOS_FORCEINLINE_FUNCTION void add([[maybe_unused]] const Reduction& reduction,
                                       [[maybe_unused]] const typename Reduction::Terms (&terms)[1],
                                       [[maybe_unused]] typename Reduction::Kept& kept,
                                       Totals& /*totals*/,
                                       [[maybe_unused]] const Leading&... leading) const {
#if REDUCEX_IMPL_DEVICE_PASS
    const auto& member = (static_cast<void>(0), ..., leading);
    Kokkos::single(Kokkos::PerThread(member), [&] {
      const DirectSums<Device> sums(plan, static_cast<unsigned>(member.league_rank()) +
                                              static_cast<unsigned>(member.team_rank()));
      Gpu::deposit_terms(sums, reduction, terms);
      Gpu::deposit_kept(sums, reduction, kept);
    });
#endif
  }
};

template <class Device, class Policy, class F, class Reduction>
void reduce_teams(Context& context, Stream stream, const std::string& label, const Request& asked,
                  const Policy& policy, const F& functor, const Reduction& reduction) {
  // Hints do not steer Kokkos's kernel. The length only bounds the number of terms.
  constexpr std::uint64_t max_team_size = 1024;
  const Hints none;
  const Request request{asked.label,
                        asked.defaults,
                        none,
                        asked.kind,
                        1,
                        asked.length * max_team_size,
                        asked.value_bytes,
                        asked.order_matters,
                        asked.host_may_join};
  Call call(
      context, stream, request,
      Gpu::shape_of<Device>(
          reduction,
          Device::template kernel_for<Kokkos::LaunchBounds<>, ReduceKernel<Device, Fence::device>,
                                      Plan, Nothing, FunctorArgument<F, Reduction>, Reduction>(),
          nullptr));
  Impl::run_kokkos_kernel<typename Policy::execution_space::memory_space>(
      label, policy, functor, reduction, TeamSink<Device>{call.plan()}, call.plan().partials);
  const Nothing walk;
  Gpu::start(call, &walk, functor, reduction);
  Gpu::finish<Device>(call, functor, reduction);
}

}  // namespace ReduceX::Impl::Gpu
