#pragma once

#include <ReduceX/engine/gpu/Reduce.hpp>

namespace ReduceX::Impl::Gpu {

template <class Device>
struct LoopKernel {
  template <class WalkType, class Functor>
  REDUCEX_IMPL_DEVICE static void run(const Plan& /*plan*/, const WalkType& walk,
                                      const Functor& functor, const Nothing& /*reduction*/) {
    const auto call = [&](const auto& next) REDUCEX_IMPL_INLINE_LAMBDA {
      next([&](auto&&... indices)
               REDUCEX_IMPL_INLINE_LAMBDA { Gpu::unstage(functor)(indices...); });
    };
    walk.template run<Device>(call, call);
  }
};

/// parallel_for, with the grid and block that the hints ask for.
template <class Device, class Bounds, class Domain, class F>
void loop(Context& context, Stream stream, const Request& request, const Domain& domain,
          const F& functor) {
  using WalkType = Walk<Domain, 1>;
  Call call(context, stream, request,
            Device::template kernel_for<Bounds, LoopKernel<Device>, Plan, WalkType,
                                        FunctorArgument<F, Nothing>, Nothing>());
  const WalkType walk(domain, static_cast<std::uint64_t>(call.launch().grid),
                      static_cast<std::uint64_t>(call.launch().block));
  if (domain.length != 0) Gpu::start(call, &walk, functor, Nothing{});
  call.end();
}

}  // namespace ReduceX::Impl::Gpu
