#pragma once

#include <ReduceX.hpp>
#include <ReduceX/algorithm/reduce/OnGpu.hpp>

#include "StandIn.hpp"

namespace Testing {

/// The GPU engine on a stand-in device, called as `gpu(hints, count, functor, results...)`.
template <bool HoldsResults = false>
struct StandInGpu {
  explicit StandInGpu(const Gpu::DeviceProperties& device, std::uint32_t last_stamp = 0)
      : context(
            std::make_shared<Gpu::Context>(std::make_unique<StandInRuntime>(device), last_stamp)),
        defaults(std::make_shared<ReduceX::Impl::SpaceDefaults>(
            device.warp_size == 32 ? ReduceX::Impl::Backend::cuda : ReduceX::Impl::Backend::hip)) {}

  StandInRuntime& runtime() const { return static_cast<StandInRuntime&>(context->runtime()); }

  template <class F, class... Results>
  void operator()(const ReduceX::Hints& hints, int count, const F& functor,
                  Results&&... results) const {
    namespace Impl = ReduceX::Impl;
    using Policy = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<int>>;
    Impl::with_parts<Policy>(
        functor, std::index_sequence_for<Results...>{},
        [&](const auto&... parts) {
          const Impl::Reduction<Impl::Plain<decltype(parts)>...> reduction(parts...);
          const auto request =
              reduction.request(label, *defaults, hints, 1, static_cast<std::uint64_t>(count));
          Gpu::reduce<StandInDevice<HoldsResults>, void>(
              {*context, stream, request},
              Impl::PolicyTraits<Policy>::domain<F>(Policy(0, count), Impl::List<>{}), functor,
              reduction);
        },
        results...);
  }

  std::shared_ptr<Gpu::Context> context;
  std::shared_ptr<ReduceX::Impl::SpaceDefaults> defaults;
  Gpu::Stream stream = nullptr;
  std::string label = "stand-in";
};

}  // namespace Testing
