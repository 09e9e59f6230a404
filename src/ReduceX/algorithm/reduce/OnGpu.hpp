#pragma once

// The host's side of a reduction on a GPU, as far as it depends on the user's types.

#include <ReduceX/algorithm/reduce/InKokkos.hpp>
#include <ReduceX/algorithm/reduce/gpu/ReduceKernel.hpp>
#include <ReduceX/collective/WarpRuns.hpp>

namespace ReduceX::Impl::Gpu {

template <class Device, class Reduction>
KernelShape shape_of(const Reduction& reduction, Kernel kernel, bool only_collects = false) {
  static_assert(sizeof(Reduction) + sizeof(void*) <= argument_bytes,
                "ReduceX::parallel_reduce: the reducers are too large for a kernel's arguments");
  return {kernel,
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
  const auto& argument = launcher.stage<Reduction>(functor);
  planner.run(&argument, &reduction, walk);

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

template <class Device, class Bounds, class WalkType, class F, class Reduction>
void reduce_by(Launcher& launcher, const typename WalkType::Domain& domain, const F& functor,
               const Reduction& reduction) {
  const Kernel kernel =
      Device::template kernel_for<Bounds, ReduceKernel<Device, F, Reduction>, Plan,
                                  FunctorArgument<F, Reduction>, Reduction, WalkType>();
  Planner planner(launcher, Gpu::shape_of<Device>(reduction, kernel));
  const WalkType walk(domain, planner.grid.blocks, planner.grid.threads);
  Gpu::run<Device>(launcher, planner, functor, reduction, &walk);
}

template <class Device, class Bounds, class Domain, class F, class Reduction>
void reduce(Launcher launcher, const Domain& domain, const F& functor, const Reduction& reduction) {
  // One exact float a call is the only kernel that arithmetic limits before memory does.
  using Tiled = Walk<Domain, unroll_for<Reduction>(),
                     (Domain::rank > 1 && Reduction::max_term_bytes == sizeof(float))>;
  // Tiles keep many loads in flight, but take the registers that a costly functor needs to fill the
  // device. Nothing tells which matters more, so where no result can change, both ways are timed.
  if constexpr (!Reduction::order_matters && Tiled::unroll > 1) {
    static const char call_site = 0;
    if (launcher.tries_another_way(&call_site))
      return Gpu::reduce_by<Device, Bounds, Walk<Domain, 1>>(launcher, domain, functor, reduction);
  }
  Gpu::reduce_by<Device, Bounds, Tiled>(launcher, domain, functor, reduction);
}

/// A sink for one term a thread. Where most of a warp's threads have one, they first add those up.
template <class Device>
struct WarpFirst {
  const GridSum<Device>& sum;

  template <class Fixed>
  struct Row {
    decltype(sum.template row<Fixed>(0)) row;

    REDUCEX_IMPL_DEVICE void add_terms(const typename Fixed::Term (&term)[1]) const {
      if constexpr (!Fixed::of_products) {
        using Term = Decoded<Fixed>;
        if (Device::is_whole_warp() && Device::vote(Term::is_special(term[0])) == 0 &&
            Device::count_votes(Device::vote(!Term::is_zero(term[0]))) > 4) {
          const auto all_but_last = Lanes<Device>{0, Device::warp_size() - 1, 0}.mask();
          const auto total =
              Gpu::sum_runs<Device>(all_but_last, FewDoubles<3>{{as_double(term[0])}});
          for (const Strict level : total.level) row.add(piece_of<Fixed>(level.bits()));
          return;
        }
      }
      row.add_terms(term);
    }
  };
  template <class Fixed>
  REDUCEX_IMPL_DEVICE Row<Fixed> row(unsigned first) const {
    return {sum.template row<Fixed>(first)};
  }
};

/// A team's exact terms go straight to a GridSum, so that no thread has to hold an accumulator.
template <class Device>
struct TeamSink {
  GridWords sums;

  template <class Reduction, class... Leading>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Reduction& reduction,
                                       const typename Reduction::Kept& kept,
                                       const typename Reduction::Terms (&terms)[1],
                                       const Leading&... leading) const {
    if constexpr (in_device_code) {
      const auto& member = (static_cast<void>(0), ..., leading);
      Kokkos::single(Kokkos::PerThread(member), [&] {
        const GridSum<Device> sum(sums, false,
                                  static_cast<unsigned>(member.league_rank()) +
                                      static_cast<unsigned>(member.team_rank()));
        Gpu::deposit_terms(WarpFirst<Device>{sum}, reduction, terms);
        Gpu::deposit_rest(sum, reduction, kept);
      });
    }
  }
};

/// Kokkos's kernel runs the teams and joins the ordinary values. Ours collects.
template <class Device, class Policy, class F, class Reduction>
void reduce_teams(const Request& asked, const Policy& policy, const F& functor,
                  const Reduction& reduction) {
  // Hints do not steer Kokkos's kernel, but may ask to wait for it. The length only bounds the
  // number of terms.
  constexpr std::uint64_t max_team_size = 1024;
  Hints own;
  if (asked.hints.wait || asked.hints.fence == Fence::block)
    own.wait = asked.hints.wait == Wait::visible ? Wait::visible : Wait::stream;
  Request request =
      reduction.request(asked.caller.label, asked.defaults, own, 1, asked.length * max_team_size);
  request.may_search = false;
  const Kernel kernel =
      Device::template kernel_for<Kokkos::LaunchBounds<>, CollectKernel<Device, F, Reduction>, Plan,
                                  FunctorArgument<F, Reduction>, Reduction>();
  Launcher launcher = Device::launcher(policy.space(), request);
  Planner planner(launcher, Gpu::shape_of<Device>(reduction, kernel, /*only_collects=*/true));
  Impl::run_kokkos_kernel<typename Policy::execution_space::memory_space>(
      policy, functor, reduction, TeamSink<Device>{planner.plan.sums}, planner.plan.partials);
  Gpu::run<Device>(launcher, planner, functor, reduction, nullptr);
}

}  // namespace ReduceX::Impl::Gpu
