// Hints, launches, defaults and tuning files. The argument is this folder.

#include <ReduceX.hpp>
#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "Check.hpp"

namespace Released {

using ReduceX::BlockSize;
using ReduceX::Engine;
using ReduceX::Fence;
using ReduceX::Finish;
using ReduceX::Hints;
using ReduceX::Kind;
using ReduceX::Launch;
using ReduceX::Occupancy;
using ReduceX::ResultMemory;
using ReduceX::Wait;
using Traits = ReduceX::SpaceTraits<Space>;
using Tuned = ReduceX::TunedPolicy<Range>;

static_assert(std::is_base_of_v<Range, Tuned>);
static_assert(ReduceX::SpaceTraits<Kokkos::DefaultHostExecutionSpace>::has_engine);
static_assert(!ReduceX::SpaceTraits<Kokkos::DefaultHostExecutionSpace>::is_gpu);

/// Checks an exact sum under these hints, and returns what ran.
template <class... Each>
Launch run(const Each&... hints) {
  const Tuned policy = ReduceX::tune(Range(0, term_count), hints...);
  double sum = 0;
  Kokkos::parallel_reduce(
      "released", policy, KOKKOS_LAMBDA(int i, double& part) { part += term(i); },
      ReduceX::ExactSum<double>(sum));
  CHECK(sum == term_sum);
  return ReduceX::last_launch();
}

template <class... Enums>
std::string names(Enums... values) {
  return ((std::string(ReduceX::name(values)) + " ") + ...);
}

void spellings() {
  CHECK(names(Finish::last_block, Finish::host, Finish::atomic_device_init,
              Finish::atomic_host_init) == "last_block host atomic_device_init atomic_host_init ");
  CHECK(names(Fence::device, Fence::block, Wait::stream, Wait::poll) ==
        "device block stream poll ");
  CHECK(names(ResultMemory::automatic, ResultMemory::pinned, ResultMemory::device_copy,
              ResultMemory::unified) == "automatic pinned device_copy unified ");
  CHECK(names(Kind::scalar, Kind::location, Kind::several, Kind::custom, Kind::exact, Kind::loop) ==
        "scalar location several custom exact loop ");
}

void hints() {
  Hints all;
  CHECK(!all.occupancy && !all.block_size && !all.finish && !all.autotune);
  for (const Occupancy& occupancy :
       {Occupancy::automatic(), Occupancy::max(), Occupancy::fraction(1, 2), Occupancy::avoid_max(),
        Occupancy::max().offset(-1),
        Occupancy::custom([](int, int, int, std::int64_t length) { return length / 100; })}) {
    all.set(occupancy);
    run(all);
  }
  all.set(Occupancy::blocks(3));
  all.set(BlockSize{64});
  all.set(Finish::last_block);
  all.set(Fence::device);
  all.set(ResultMemory::pinned);
  all.set(Wait::poll);
  CHECK(all.block_size == 64 && all.finish == Finish::last_block && all.fence == Fence::device);
  CHECK(all.result_memory == ResultMemory::pinned && all.wait == Wait::poll);

  const Launch launch = run(all);
  CHECK(launch.engine == (Traits::is_gpu       ? Engine::gpu
                          : Traits::has_engine ? Engine::host
                                               : Engine::kokkos));
  CHECK(!launch.asynchronous && !launch.trial);
  if (Traits::is_gpu) {
    CHECK(launch.grid == 3 && launch.block == 64 && launch.blocks_per_multiprocessor >= 1);
    CHECK(launch.finish == Finish::last_block && launch.fence == Fence::device);
    CHECK(launch.result_memory == ResultMemory::pinned && launch.wait == Wait::poll);
  }
  run(Finish::host, Fence::block, ResultMemory::device_copy, Wait::stream);
  run(Finish::atomic_device_init, ResultMemory::automatic);
  run(Finish::atomic_host_init);
  CHECK(run(ReduceX::Autotune{}).trial == Traits::is_gpu);

  Hints copy;
  copy.set(all);
  copy.set(ReduceX::Autotune{});
  CHECK(copy.block_size == 64 && copy.autotune);
  CHECK(throws<std::invalid_argument>([] { run(BlockSize{0}); }));
  CHECK(throws<std::invalid_argument>([] { run(Occupancy::fraction(3, 2)); }));
}

void policies() {
  Hints block;
  block.block_size = 128;
  Tuned policy = ReduceX::tune(Range(0, 4), block);
  CHECK(policy.set_chunk_size(2).hints().block_size == 128);
  CHECK(ReduceX::tune(policy, Fence::block).hints().block_size == 128);
  namespace Experimental = Kokkos::Experimental;
  const auto light = Experimental::require(policy, Experimental::WorkItemProperty::HintLightWeight);
  const auto half = Experimental::prefer(policy, Experimental::DesiredOccupancy(50));
  CHECK(light.hints().block_size == 128 && half.hints().block_size == 128);
  auto teams = ReduceX::tune(Kokkos::TeamPolicy<Space>(1, 1), Fence::block);
  CHECK(teams.set_scratch_size(0, Kokkos::PerTeam(64)).hints().fence == Fence::block);

  const Kokkos::View<int*, Memory> x("x", 4);
  CHECK(ReduceX::last_loop_launch().engine == Engine::none);
  Kokkos::parallel_for("loop", policy, KOKKOS_LAMBDA(int i) { x(i) = i * i; });
  CHECK(holds(x, {0, 1, 4, 9}) && ReduceX::last_loop_launch().engine != Engine::none);
  int sum = 0;
  Kokkos::parallel_reduce(policy, KOKKOS_LAMBDA(int i, int& part) { part += x(i); }, sum);
  CHECK(sum == 14);
}

void defaults() {
  const Hints before = Traits::defaults(Kind::exact, term_count);
  Traits::set_defaults(BlockSize{192}, Fence::device);
  Traits::set_defaults(Kind::exact, BlockSize{64});
  CHECK(Traits::defaults().block_size == 192 && Traits::defaults(Kind::exact).block_size == 64);
  Traits::reset_defaults();
  CHECK(Traits::defaults(Kind::exact, term_count).block_size == before.block_size);
  CHECK(Traits::atomic_replicas() >= (Traits::is_gpu ? 1 : 0));
}

/// Whether all that `old_text` says, but for its version, is in `new_text` in the same order.
bool says_all_of(std::string new_text, std::string old_text) {
  for (std::string* text : {&new_text, &old_text}) {
    const auto is_layout = [](char c) { return c == ' ' || c == ','; };
    text->erase(std::remove_if(text->begin(), text->end(), is_layout), text->end());
  }
  new_text.erase(std::remove(new_text.begin(), new_text.end(), '\n'), new_text.end());
  std::istringstream lines(old_text);
  std::size_t place = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.rfind("\"version\"", 0) == 0) continue;
    place = new_text.find(line, place);
    if (place == std::string::npos) return false;
    place += line.size();
  }
  return true;
}

void files(const std::string& folder) {
  const std::string scratch = "released_tuning.json";
  for (const char* file : {"/tuning.json", "/sweep_tuning.json"}) {
    ReduceX::load_tuning(folder + file);
    ReduceX::save_tuning(scratch);
    CHECK(says_all_of(read_file(scratch), read_file(folder + file)));
  }
  std::string text = read_file(folder + "/tuning.json");
  ReduceX::clear_tuning();
  ReduceX::save_tuning(scratch);
  CHECK(!says_all_of(read_file(scratch), text));

  // The file's entry for the label "released" applies once it names this device.
  const std::string other = "Another device";
  CHECK(!ReduceX::device_name(Space()).empty());
  std::ofstream(scratch) << text.replace(text.find(other), other.size(),
                                         ReduceX::device_name(Space()));
  ReduceX::load_tuning(scratch);
  const Launch launch = run();
  if (Traits::is_gpu) CHECK(launch.grid == 2 && launch.block == 192);
  CHECK(std::remove(scratch.c_str()) == 0);
  CHECK(throws<std::runtime_error>([&] { ReduceX::load_tuning(scratch); }));
  CHECK(throws<std::invalid_argument>([&] { ReduceX::load_tuning(folder + "/sweep.json"); }));
}

}  // namespace Released

int main(int argc, char** argv) {
  using namespace Released;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  CHECK(ReduceX::last_launch().engine == Engine::none);
  spellings();
  hints();
  policies();
  defaults();
  files(std::string(argc > 1 ? argv[1] : ".") + "/0.1/files");
  return failures == 0 ? 0 : 1;
}
