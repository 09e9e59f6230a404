// The smallest stable time step of a grid, as a small reduction that a solver waits for every step.

#include <ReduceX.hpp>
#include <cstdio>

#include "Common.hpp"

namespace {

constexpr int cells = 1 << 16;

struct CourantLimit {
  Kokkos::View<double*> speed;
  KOKKOS_FUNCTION void operator()(int i, double& dt) const {
    const double limit = 0.4 / cells / speed(i);
    if (limit < dt) dt = limit;
  }
};

void describe(const ReduceX::Launch& launch) {
  if (launch.engine == ReduceX::Engine::gpu) {
    std::printf("%lld blocks of %d, %s, fence %s, %s, wait %s\n",
                static_cast<long long>(launch.grid), launch.block, name(launch.finish),
                name(launch.fence), name(launch.result_memory), name(launch.wait));
  } else {
    std::puts("host engine, where hints are checked and have no effect");
  }
}

int time_steps() {
  using namespace ReduceX;
  const Kokkos::View<double*> speed("speed", cells);
  Kokkos::parallel_for(cells, KOKKOS_LAMBDA(int i) { speed(i) = 1 + Example::noise(i); });
  const CourantLimit functor{speed};
  const Kokkos::RangePolicy<> all(0, cells);

  double expected = 0;
  const double untuned = Example::median_microseconds(
      [&] { Kokkos::parallel_reduce("dt", all, functor, Kokkos::Min<double>(expected)); });
  std::printf("dt = %.17g\n\n%-30s %8s  %s\n%-30s %8.1f  Kokkos's kernel\n", expected, "hints",
              "time/us", "what ran", "untuned", untuned);

  bool all_equal = true;
  const auto run = [&](const char* hints, const auto& policy) {
    const auto step = [&] {
      double dt = 0;
      ReduceX::parallel_reduce("dt", policy, functor, Kokkos::Min<double>(dt));
      all_equal = all_equal && dt == expected;
    };
    for (int call = 0; call < 100; ++call) step();  // As many as autotuning needs.
    std::printf("%-30s %8.1f  ", hints, Example::median_microseconds(step));
    describe(last_launch());
  };
  run("none", tune(all));
  run("half occupancy, device fence",
      tune(all, Occupancy::fraction(1, 2), Finish::last_block, Fence::device));
  run("atomic finish", tune(all, Finish::atomic_device_init, Fence::device));
  run("result by copy", tune(all, ResultMemory::device_copy));
  run("host finish, polled", tune(all, Finish::host, Wait::poll));
  run("autotuned", tune(all, Autotune{}));
  return all_equal ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return time_steps();
}
