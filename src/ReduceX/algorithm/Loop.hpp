#pragma once

#include <ReduceX/backend/gpu/Launcher.hpp>
#include <ReduceX/backend/gpu/Walk.hpp>

namespace ReduceX::Impl::Gpu {

template <class Device>
struct LoopKernel {
  template <class Argument, class WalkType>
  REDUCEX_IMPL_DEVICE static void run(const Argument& functor, const WalkType& walk) {
    REDUCEX_IMPL_NO_UNROLL
    for (Cursor<Device, Stretch::stripes, WalkType> cursor(walk); cursor.has_round();
         cursor.next_round())
      call(Gpu::unstage(functor), cursor.take());
  }

  template <class F, std::size_t... A, class... Indices>
  REDUCEX_IMPL_DEVICE static void call(const F& functor,
                                       Leaves<std::index_sequence<A...>, Indices...> indices) {
    REDUCEX_IMPL_MAY_NARROW
    functor(indices[At<A>{}]...);
    REDUCEX_IMPL_END_NARROW
  }
};

/// parallel_for, with the grid and block that the hints ask for.
template <class Device, class Bounds, class Domain, class F>
void loop(Launcher launcher, const Domain& domain, const F& functor) {
  const Kernel kernel = Device::template kernel_for<Bounds, LoopKernel<Device>, FunctorArgument<F>,
                                                    Walk<Domain, 1>>();
  const int threads =
      launcher.block_size(launcher.context().kernel_properties(kernel).max_block_size);
  const Grid grid = launcher.choose_grid(kernel, threads, 0);
  if (domain.length != 0) {
    const Walk<Domain, 1> walk(domain, grid.blocks, grid.threads);
    const auto& argument = launcher.stage(functor);
    launcher.run(grid, {&argument, &walk});
    launcher.submit();
  }
  launcher.end();
}

}  // namespace ReduceX::Impl::Gpu
