#pragma once

#include <ReduceX/algorithm/axes/gpu/Kernels.hpp>

namespace ReduceX::Impl::Along {

/// It waits only if some result is on the host. That one passes through pinned memory.
template <class Device, class Bounds, class Problem, class F, class Reduction>
void on_gpu(Gpu::Launcher launcher, const Problem& given, const F& functor,
            const Reduction& reduction) {
  using Argument = Gpu::FunctorArgument<F, Tuple<Reduction, Problem>>;
  Problem problem = given;
  const auto staged_bytes = [&](const auto& target) {
    return target.is_reached ? 0 : round_up(problem.kept.length * target.element_bytes, 128);
  };
  std::size_t bytes = 0;
  for (const auto& target : given.targets) bytes += staged_bytes(target);
  launcher.launch.asynchronous = bytes == 0;

  Gpu::Grid grid{};
  const Cut cut = cut_work(launcher,
                           {Device::template kernel_for<Bounds, ShortKernel<Device, F, Reduction>,
                                                        Cut, Problem, Argument, Reduction>(),
                            Device::template kernel_for<Bounds, LongKernel<Device, F, Reduction>,
                                                        Cut, Problem, Argument, Reduction>(),
                            problem.kept.length, problem.reduced.length, problem.run,
                            reduction.digits(), Gpu::words_in(reduction.value_bytes())},
                           grid);
  char* room = bytes == 0 ? nullptr : launcher.buffer(Gpu::Workspace::results, bytes);
  for (auto& target : problem.targets) {
    if (!target.is_reached)
      target = target.dense(std::exchange(room, room + staged_bytes(target)), target.element_bytes,
                            target.form, problem.kept);
  }
  const auto& argument = launcher.stage<Tuple<Reduction, Problem>>(functor);
  launcher.run(grid, {&cut, &problem, &argument, &reduction});
  launcher.submit();
  if (bytes != 0) launcher.wait();
  for (std::size_t i = 0; i < std::size(given.targets); ++i) {
    const Spread<typename Problem::Kept> spread{given.kept, given.targets[i],
                                                problem.targets[i].data};
    for (std::uint64_t k = 0; !spread.target.is_reached && k < given.kept.length; ++k) spread(k);
  }
  launcher.end();
}

}  // namespace ReduceX::Impl::Along
