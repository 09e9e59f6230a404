#include <benchmark/benchmark.h>
#include <ReduceX/tuning/TuningFile.hpp>
#include <ReduceX/tuning/TuningStore.hpp>
#include <filesystem>

#include "Comparison.hpp"

namespace Perf {

namespace {

namespace Impl = ReduceX::Impl;

/// Finds a labelled call's hints in a file as large as a whole sweep's. Target: under 200 ns.
void look_up_hints(benchmark::State& state) {
  using ReduceX::Kind;
  const std::string device = "A device with a long name";
  Impl::TuningFile file;
  for (const Kind kind : {Kind::exact, Kind::several, Kind::location, Kind::custom, Kind::scalar}) {
    for (const std::size_t bytes : {4U, 8U}) {
      for (unsigned power = 0; power < 30; power += 5) {
        file.entries.push_back({device,
                                {},
                                kind,
                                1,
                                bytes,
                                1U << power,
                                (32U << power) - 1,
                                {ReduceX::Occupancy::max(), 96, {}, {}, {}, {}}});
      }
    }
  }
  file.entries.push_back({device,
                          "dt",
                          {},
                          {},
                          {},
                          0,
                          Impl::max_length,
                          {{}, {}, {}, ReduceX::Fence::device, {}, {}}});
  const std::string path = std::filesystem::temp_directory_path() /
                           ("reducex-" + std::to_string(std::random_device()()));
  Impl::write_tuning_file(path, file);
  ReduceX::load_tuning(path);
  std::filesystem::remove(path);

  const Impl::SpaceDefaults defaults(Impl::Backend::cuda);
  const ReduceX::Hints none;
  bool right = true;
  for ([[maybe_unused]] auto iteration : state) {
    ReduceX::Hints hints;
    Impl::resolve_hints({{"benchmark", "dt"}, defaults, none, Kind::scalar, 1, 1 << 20, 8}, device,
                        {}, hints);
    right = right && hints.block_size == 96 && hints.fence == ReduceX::Fence::device;
  }
  if (!right) state.SkipWithError("the look-up gave wrong hints");
  ReduceX::clear_tuning();
}

}  // namespace

void add_tuning_costs() { benchmark::RegisterBenchmark("look-up of hints", look_up_hints); }

}  // namespace Perf
