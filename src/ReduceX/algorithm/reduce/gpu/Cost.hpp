#pragma once

// Tells a costly functor from one that only reads a few numbers, by the registers of a kernel that
// calls it once. That kernel is compiled, and never launched.

#include <Kokkos_Core.hpp>
#include <ReduceX/algorithm/reduce/gpu/ReduceKernel.hpp>

namespace ReduceX::Impl::Gpu {

template <class Device, class Domain, class F, class Reduction>
struct CostProbe {
  struct Memory {
    typename Domain::Point point;
    typename Reduction::Values values;
    typename Reduction::Terms terms;
    int rests;
  };

  REDUCEX_IMPL_DEVICE static void run(const FunctorArgument<F, Reduction>& argument,
                                      const Reduction& reduction, const Domain& domain,
                                      Memory* const& all) {
    Memory& memory = all[Device::thread()];
    auto values = memory.values;
    typename Reduction::Kept kept;
    typename Reduction::Terms terms;
    Gpu::call_functor(Gpu::unstage(argument), domain.arguments(memory.point), reduction,
                      typename Reduction::EachResult{}, values, kept, terms);
    reduction.for_each_rest(kept, [&](const auto&... /*rest*/) { ++memory.rests; });
    memory.values = values;
    memory.terms = terms;
  }
};

/// The answer is the same in every run of a program, so ordinary sums still repeat.
template <class Device, class Domain, class F, class Reduction>
bool is_costly([[maybe_unused]] const typename Device::Space& space) {
  using Probe = CostProbe<Device, Domain, F, Reduction>;
  if constexpr (!Device::defaults_see_cost || Reduction::is_array ||
                sizeof(typename Probe::Memory) > 256 || keeps_in_buffer<Reduction>) {
    return false;
  } else {
    // Beside its results, a functor that reads a few arrays needs fewer than this.
    constexpr int cheap = 20;
    static const bool costly =
        Device::context_of(space)
            .kernel_properties(Device::template kernel_for<Kokkos::LaunchBounds<>, Probe,
                                                           FunctorArgument<F, Reduction>, Reduction,
                                                           Domain, typename Probe::Memory*>())
            .registers > cheap + int{words_in(sizeof(typename Probe::Memory))};
    return costly;
  }
}

}  // namespace ReduceX::Impl::Gpu
