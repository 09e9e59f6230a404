#pragma once

// The host's side of a reduction on a GPU, as far as it depends on the user's types.

#include <ReduceX/algorithm/reduce/InKokkos.hpp>
#include <ReduceX/algorithm/reduce/gpu/ReduceKernel.hpp>

namespace ReduceX::Impl::Gpu {

template <class Device, class Reduction>
KernelShape shape_of(const Reduction& reduction, Kernel with_fence, Kernel without_fence,
                     bool only_collects = false) {
  static_assert(sizeof(Reduction) + sizeof(void*) <= argument_bytes,
                "ReduceX::parallel_reduce: the reducers are too large for a kernel's arguments");
  return {with_fence,
          without_fence,
          only_collects,
          reduction.value_bytes(),
          Reduction::is_array ? reduction.parts[At<0>{}].element_bytes : 0,
          reduction.digits(),
          only_collects ? 0 : least_banks<Reduction>,
          !only_collects && keeps_in_buffer<Reduction> ? sizeof(typename Reduction::Kept) : 0,
          Reduction::has_atomics,
          Reduction::has_final,
          Reduction::template any_result<Device, false>,
          Reduction::template any_result<Device, true>};
}

/// Runs the passes. Then waits for the results that are on the host, if any, and stores them.
template <class Device, class F, class Reduction>
void run(Launcher& launcher, Planner& planner, const F& functor, const Reduction& reduction,
         const void* walk) {
  using Values = std::conditional_t<Reduction::has_atomics, typename Reduction::Values, Nothing>;
  alignas(Values) std::byte identity[sizeof(Values)] = {};
  if constexpr (Reduction::has_atomics) reduction.init(functor, Reduction::values_at(identity));
  const auto& argument = launcher.stage<Reduction>(functor);
  planner.run(&argument, &reduction, walk, identity);

  if constexpr (Reduction::template any_result<Device, false>) {
    const std::size_t records = planner.plan.records();
    const std::size_t stride = 4 * std::size_t{words_in(reduction.value_bytes())};
    const std::size_t value_bytes = round_up(records * stride + 1, Host::slot_alignment);
    Host::Scratch scratch(value_bytes + reduction.digits() * sizeof(std::int64_t));
    std::byte* const values = scratch.data();
    auto* const totals = new (values + value_bytes) std::int64_t[reduction.digits()]();
    planner.receive(values, totals);
    for (std::size_t distance = 1; Reduction::has_values && distance < records; distance *= 2) {
      for (std::size_t i = 0; i + distance < records; i += 2 * distance) {
        auto&& left = Reduction::values_at(values + i * stride);
        reduction.join(functor, left, Reduction::values_at(values + (i + distance) * stride));
      }
    }
    reduction.template store_values<Device, false>(Reduction::values_at(values));
    reduction.template store_digits<Device, false>(totals);
  }
  launcher.end();
}

template <class Device, class Bounds, class Domain, class F, class Reduction>
void reduce(Launcher launcher, const Domain& domain, const F& functor, const Reduction& reduction) {
  // One exact float a call is the only kernel that arithmetic limits before memory does.
  using WalkType = Walk<Domain, unroll_for<Reduction>(),
                        (Domain::rank > 1 && Reduction::max_term_bytes == sizeof(float))>;
  using Argument = FunctorArgument<F, Reduction>;
  using Fenced = ReduceKernel<Device, Fence::device, F, Reduction>;
  using Unfenced = ReduceKernel<Device, Fence::block, F, Reduction>;
  if constexpr (Device::defaults_see_cost && !std::is_empty_v<typename Reduction::Kept> &&
                WalkType::unroll > 1) {
    // A loop that adds to an accumulator is short of registers, which the tiles' code would take.
    if (launcher.request().is_costly && launcher.hints.fence == Fence::block) {
      const Kernel lean = Device::template kernel_for<Bounds, Unfenced, Plan, Argument, Reduction,
                                                      Walk<Domain, 1>>();
      Planner planner(launcher, Gpu::shape_of<Device>(reduction, nullptr, lean));
      const Walk<Domain, 1> walk(domain, planner.grid.blocks, planner.grid.threads);
      return Gpu::run<Device>(launcher, planner, functor, reduction, &walk);
    }
  }
  Planner planner(
      launcher,
      Gpu::shape_of<Device>(
          reduction,
          Device::template kernel_for<Bounds, Fenced, Plan, Argument, Reduction, WalkType>(),
          Device::template kernel_for<Bounds, Unfenced, Plan, Argument, Reduction, WalkType>()));
  const WalkType walk(domain, planner.grid.blocks, planner.grid.threads,
                      launcher.request().is_costly);
  Gpu::run<Device>(launcher, planner, functor, reduction, &walk);
}

/// A team's exact terms go straight to a GridSum, so that no thread has to hold an accumulator.
template <class Device>
struct TeamSink {
  GridWords sums;

  template <class Reduction, class... Leading>
  KOKKOS_FORCEINLINE_FUNCTION void add([[maybe_unused]] const Reduction& reduction,
                                       [[maybe_unused]] const typename Reduction::Kept& kept,
                                       [[maybe_unused]] const typename Reduction::Terms (&terms)[1],
                                       [[maybe_unused]] const Leading&... leading) const {
#if REDUCEX_IMPL_DEVICE_PASS
    const auto& member = (static_cast<void>(0), ..., leading);
    Kokkos::single(Kokkos::PerThread(member), [&] {
      const GridSum<Device> sum(
          sums, false,
          static_cast<unsigned>(member.league_rank()) + static_cast<unsigned>(member.team_rank()));
      Gpu::deposit_terms(sum, reduction, terms);
      Gpu::deposit_rest(sum, reduction, kept);
    });
#endif
  }
};

/// Kokkos's kernel runs the teams and joins the ordinary values. Ours collects.
template <class Device, class Policy, class F, class Reduction>
void reduce_teams(const Request& asked, const Policy& policy, const F& functor,
                  const Reduction& reduction) {
  // Hints do not steer Kokkos's kernel. The length only bounds the number of terms.
  constexpr std::uint64_t max_team_size = 1024;
  const Hints none;
  const Request request =
      reduction.request(asked.caller.label, asked.defaults, none, 1, asked.length * max_team_size);
  const Kernel kernel =
      Device::template kernel_for<Kokkos::LaunchBounds<>, CollectKernel<Device, F, Reduction>, Plan,
                                  FunctorArgument<F, Reduction>, Reduction>();
  Launcher launcher = Device::launcher(policy.space(), request);
  Planner planner(launcher,
                  Gpu::shape_of<Device>(reduction, kernel, kernel, /*only_collects=*/true));
  Impl::run_kokkos_kernel<typename Policy::execution_space::memory_space>(
      policy, functor, reduction, TeamSink<Device>{planner.plan.sums}, planner.plan.partials);
  Gpu::run<Device>(launcher, planner, functor, reduction, nullptr);
}

}  // namespace ReduceX::Impl::Gpu
