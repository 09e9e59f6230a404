#include <benchmark/benchmark.h>
#include <ReduceX/backend/host/Processor.hpp>
#include <iomanip>
#include <map>
#include <sstream>

#include "Comparison.hpp"

namespace Perf {

namespace {

constexpr int rounds = 9;
constexpr double microseconds_a_turn = 2000;
bool all_results_right = true;

void run(benchmark::State& state, const std::vector<Target>& targets,
         const std::vector<Contender>& contenders) {
  std::map<std::string, std::vector<double>> samples;
  while (state.KeepRunning()) {
    for (const Contender& contender : contenders) {
      auto& times = samples[contender.name];
      const double calls = times.empty() ? 1 : microseconds_a_turn / times.back();
      sample(contender, static_cast<int>(std::clamp(calls, 2.0, 100.0)), times);
    }
  }
  for (const auto& [name, times] : samples) state.counters[name + " us"] = summarize(times).median;

  std::ostringstream label;
  label << std::fixed << std::setprecision(2);
  for (const auto& [contender, baseline, limit] : targets) {
    if (samples.count(baseline) == 0 || samples.count(contender) == 0) continue;
    const double ratio =
        summarize(samples.at(contender)).median / summarize(samples[baseline]).median;
    label << contender << " = " << ratio << " x " << baseline;
    if (limit != 0) label << (ratio <= limit ? " (meets " : " (MISSES ") << limit << ")";
    label << "; ";
  }
  state.SetLabel(label.str());
}

}  // namespace

void compare(const std::string& name, const std::vector<Target>& targets,
             const std::function<std::vector<Contender>()>& make) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
  benchmark::RegisterBenchmark(name.c_str(),
                               [=](benchmark::State& state) {
                                 try {
                                   run(state, targets, make());
                                 } catch (const std::exception& error) {
                                   all_results_right = false;
                                   state.SkipWithError(error.what());
                                 }
                               })
      ->Iterations(rounds)
      ->Unit(benchmark::kMillisecond);
}

}  // namespace Perf

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("device", ReduceX::device_name(Kokkos::DefaultExecutionSpace()));
  benchmark::AddCustomContext("host", ReduceX::device_name(Kokkos::DefaultHostExecutionSpace()));
  benchmark::AddCustomContext("host kernel", name_of(ReduceX::Impl::Host::best_instruction_set()));
  Perf::add_exact_sums();
  Perf::add_tuned_reductions();
  Perf::add_composite_sums();
  Perf::add_functors();
  Perf::add_axes();
  Perf::add_applications();
  Perf::add_columns();
  Perf::add_scans();
  Perf::add_scatters();
  Perf::add_scatter_steps();
  Perf::add_segments();
  Perf::add_tuning_costs();
  Perf::add_fingerprints();
#ifdef PERF_HAS_KERNELS
  Perf::add_blas();
  Perf::add_sparse();
#endif
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
  return Perf::all_results_right ? 0 : 1;
}
