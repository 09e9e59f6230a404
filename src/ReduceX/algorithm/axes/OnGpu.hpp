#pragma once

#include <ReduceX/algorithm/axes/gpu/Estimates.hpp>
#include <ReduceX/algorithm/axes/gpu/LongKernel.hpp>
#include <ReduceX/algorithm/axes/gpu/ShortKernel.hpp>

namespace ReduceX::Impl::Along {

template <class Device, class Bounds, class F, class Problem, class Argument, class Reduction>
void run_kernel(Gpu::Launcher& launcher, const Problem& problem, const Argument& argument,
                const Reduction& reduction, const Doubts& doubts) {
  const auto kernel = [](auto body) {
    return Device::template kernel_for<Bounds, typename decltype(body)::type, Cut, Problem,
                                       Argument, Reduction>();
  };
  Work work{nullptr,
            kernel(Chosen<ShortKernel<Device, F, Reduction, Problem, false>>{}),
            kernel(Chosen<LongKernel<Device, F, Reduction>>{}),
            problem.kept.length,
            problem.reduced.length,
            problem.run,
            reduction.digits(),
            Gpu::words_in(reduction.value_bytes()),
            Reduction::max_term_bytes,
            doubts};
  if constexpr (has_lone_terms<Reduction>) {
    if (problem.targets[0].form == Form::rounded)
      work.for_held = kernel(Chosen<ShortKernel<Device, F, Reduction, Problem, true>>{});
  }
  Gpu::Grid grid{};
  const Cut cut = cut_work(launcher, work, grid);
  launcher.run(grid, {&cut, &problem, &argument, &reduction});
}

/// It waits only if some result is on the host. That one passes through pinned memory.
template <class Device, class Bounds, class Problem, class F, class Reduction>
void on_gpu(Gpu::Launcher launcher, const Problem& given, const F& functor,
            const Reduction& reduction) {
  Problem problem = given;
  const auto staged_bytes = [&](const auto& target) {
    return target.is_reached ? 0 : round_up(problem.kept.length * target.element_bytes, 128);
  };
  std::size_t bytes = 0;
  for (const auto& target : given.targets) bytes += staged_bytes(target);
  launcher.launch.asynchronous = bytes == 0;
  char* room = bytes == 0 ? nullptr : launcher.buffer(Gpu::Workspace::results, bytes);
  for (auto& target : problem.targets) {
    if (!target.is_reached)
      target = target.dense(std::exchange(room, room + staged_bytes(target)), target.element_bytes,
                            target.form, problem.kept);
  }
  const auto& argument = launcher.stage<Tuple<Reduction, Problem>>(functor);
  Doubts doubts{};
  if constexpr (estimates_first<F>) {
    // The flags are to take little memory beside the terms.
    if (problem.targets[0].form == Form::rounded &&
        (problem.reduced.length >= 16 || problem.kept.length <= 2 << 20)) {
      using Fixed = typename Plain<decltype(reduction.parts[At<0>{}])>::Fixed;
      char* const flags = launcher.buffer(Gpu::Workspace::kept, 16 + problem.kept.length) + 16;
      doubts = {reinterpret_cast<std::uint32_t*>(flags - 16), launcher.stamp(), flags};
      Along::run_kernel<Device, Bounds, F>(
          launcher,
          Estimated<Problem, Fixed>{problem, doubts,
                                    problem.targets[0].dense(flags, 1, {}, problem.kept)},
          argument, Impl::Reduction<EstimatePart<F>>({}), {});
    }
  }
  Along::run_kernel<Device, Bounds, F>(launcher, problem, argument, reduction, doubts);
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
