// The GPU engine's host side, with the properties of real devices.

#include "StandInGpu.hpp"
#include "support/Errors.hpp"
#include "support/HintMatrix.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

struct Count {
  void operator()(int /*i*/, int& count) const { ++count; }
};

template <class... Each>
Hints hints_of(const Each&... each) {
  Hints hints;
  Impl::set_hints(hints, each...);
  return hints;
}

template <bool HoldsResults, class... Each>
int count_to(int count, const StandInGpu<HoldsResults>& gpu, const Each&... hints) {
  int result = -1;
  gpu(hints_of(BlockSize{2}, Occupancy::blocks(2), Finish::last_block, hints...), count, Count{},
      result);
  return result;
}

class EachDevice : public testing::TestWithParam<Gpu::DeviceProperties> {};
INSTANTIATE_TEST_SUITE_P(StandIn, EachDevice, testing::Values(h100, mi250x, mi300a, mi300x),
                         [](const auto& each) { return each.param.name; });

TEST_P(EachDevice, OccupancyArithmetic) {
  const StandInGpu<true> gpu(GetParam());
  gpu.runtime().runs_kernels = false;
  const auto grid = [&](const Occupancy& occupancy, int block = 256, int count = 1 << 30) {
    count_to(count, gpu, occupancy, BlockSize{block});
    return last_launch().grid;
  };
  const int processors = GetParam().multiprocessors;
  EXPECT_EQ(grid(Occupancy::max()), 8 * processors);
  EXPECT_EQ(grid(Occupancy::fraction(1, 3)), 2 * processors);
  EXPECT_EQ(grid(Occupancy::fraction(1, 100)), processors);
  EXPECT_EQ(grid(Occupancy::fraction(1, 100).offset(2)), 2 * processors);
  EXPECT_EQ(grid(Occupancy::max().offset(-20)), processors);
  EXPECT_EQ(grid(Occupancy::avoid_max()), 7 * processors);
  EXPECT_EQ(grid(Occupancy::max(), 256, 257), 2);
  EXPECT_EQ(grid(Occupancy::blocks(7).offset(1), 256, 1), 7 + processors);
  if (GetParam().warp_size == 64) {
    EXPECT_EQ(grid(Occupancy::automatic()), 4 * processors);
  }
  EXPECT_EQ(gpu.runtime().queries, 1);
  EXPECT_EQ(grid(Occupancy::avoid_max(), 768), 2 * processors);
  EXPECT_TRUE(refuses([&] { grid(Occupancy::blocks(1 << 21)); }, {"2097152", "1048576"}));
  EXPECT_TRUE(refuses([&] { grid(Occupancy::max(), 1025); }, {"stand-in", "1025", "1 to 1024"}));
}

TEST_P(EachDevice, ResultMemoryFollowsTheDevice) {
  const StandInGpu gpu(GetParam());
  const bool integrated = GetParam().name == "MI300A";
  EXPECT_EQ(count_to(9, gpu), 9);
  EXPECT_EQ(last_launch().result_memory, integrated ? ResultMemory::unified : ResultMemory::pinned);
  EXPECT_EQ(
      gpu.runtime().live_kinds(),
      (std::set{Gpu::Memory::device, integrated ? Gpu::Memory::unified : Gpu::Memory::pinned}));
  EXPECT_EQ(gpu.runtime().copies, 0);
  EXPECT_EQ(count_to(9, gpu, ResultMemory::device_copy), 9);
  EXPECT_EQ(gpu.runtime().copies, 1);
  if (!integrated) {
    EXPECT_TRUE(
        refuses([&] { count_to(9, gpu, ResultMemory::unified); }, {"unified", GetParam().name}));
    EXPECT_EQ(gpu.runtime().launches, 2);
  }
}

TEST_P(EachDevice, AnExactSumNeedsUnderAMegabyteAllocatedOnce) {
  const StandInGpu<true> gpu(GetParam());
  gpu.runtime().runs_kernels = false;
  double sum = 0;
  const auto run = [&](int count) { gpu({}, count, OneSum{}, ExactSum<double>(sum)); };
  run(1 << 30);
  const int allocations = gpu.runtime().allocations;
  for (const int count : {0, 1 << 10, 1 << 20, 0x7fffffff}) run(count);
  EXPECT_EQ(gpu.runtime().allocations, allocations);
  EXPECT_LT(gpu.runtime().live_bytes(), 1U << 20);
  gpu.context->close();
  run(1);
  EXPECT_EQ(gpu.runtime().live_bytes(), 0U);
}

TEST(Leasing, ABusyWorkspaceServesOnlyItsOwnStream) {
  StandInGpu<true> gpu(mi300x);
  int streams[3] = {};
  const auto bytes_after_call_on = [&](int stream) {
    gpu.stream = &streams[stream];
    EXPECT_EQ(count_to(5, gpu), 5);
    return gpu.runtime().live_bytes();
  };
  const std::size_t one = bytes_after_call_on(0);
  EXPECT_TRUE(last_launch().asynchronous);
  EXPECT_EQ(gpu.runtime().syncs, 0);
  EXPECT_EQ(bytes_after_call_on(0), one);
  EXPECT_EQ(gpu.runtime().stream_waits, 1) << "The handle may be a new stream's.";
  EXPECT_EQ(bytes_after_call_on(1), 2 * one);
  gpu.runtime().synchronize(&streams[0]);
  EXPECT_EQ(bytes_after_call_on(2), 2 * one);
}

TEST(Leasing, ConcurrentCallersNeverShare) {
  const StandInGpu gpu(h100);
  std::vector<std::thread> callers;
  callers.reserve(4);
  for (int caller = 0; caller < 4; ++caller) {
    callers.emplace_back([&, caller] {
      for (int i = 0; i < 30; ++i)
        EXPECT_EQ(count_to(100 * caller + i, gpu, i % 2 == 0 ? Wait::poll : Wait::stream),
                  100 * caller + i);
    });
  }
  for (std::thread& caller : callers) caller.join();
}

TEST(Calls, PollingDoesNotWaitForTheStream) {
  const StandInGpu gpu(h100);
  EXPECT_EQ(count_to(5, gpu, Wait::poll), 5);
  EXPECT_EQ(gpu.runtime().syncs, 0);
  EXPECT_EQ(count_to(5, gpu, Wait::stream), 5);
  EXPECT_EQ(gpu.runtime().syncs, 1);
}

TEST(Calls, OnlyTheHintsThatNeedFencesRunAny) {
  const StandInGpu gpu(h100);
  const auto fences_and_waits = [&](const auto&... hints) {
    fences = system_fences = gpu.runtime().syncs = 0;
    EXPECT_EQ(count_to(5, gpu, hints...), 5);
    return std::tuple(fences - system_fences, +system_fences, +gpu.runtime().syncs);
  };
  EXPECT_EQ(fences_and_waits(), std::tuple(2, 1, 0));
  EXPECT_EQ(fences_and_waits(Finish::host), std::tuple(0, 2, 0));
  EXPECT_EQ(fences_and_waits(Fence::block), std::tuple(0, 0, 1));
  EXPECT_EQ(fences_and_waits(Wait::poll), std::tuple(0, 0, 0));
  EXPECT_EQ(fences_and_waits(Fence::device, Wait::stream), std::tuple(3, 0, 1));
  gpu.runtime().yields = true;
  EXPECT_EQ(fences_and_waits(), std::tuple(0, 0, 1));
  EXPECT_EQ(gpu.runtime().stream_waits, 0);
}

TEST(Calls, AFailedKernelEndsTheWaitWithAnError) {
  const StandInGpu gpu(mi250x);
  for (const Wait wait : {Wait::poll, Wait::stream, Wait::visible}) {
    gpu.runtime().runs_kernels = false;
    EXPECT_TRUE(refuses<std::runtime_error>([&] { count_to(5, gpu, wait); }, {"without a result"}));
    gpu.runtime().has_failed = true;
    EXPECT_TRUE(refuses<std::runtime_error>([&] { count_to(5, gpu, wait); }, {"kernel failed"}));
    EXPECT_EQ(gpu.runtime().live_bytes(), 0U);
    gpu.runtime().has_failed = false;
    gpu.runtime().runs_kernels = true;
    EXPECT_EQ(count_to(5, gpu, wait), 5);
  }
}

TEST(Calls, ACapturedStreamIsRefused) {
  const StandInGpu<true> gpu(h100);
  gpu.runtime().capturing = true;
  EXPECT_TRUE(refuses<std::logic_error>([&] { count_to(5, gpu); }, {"graph"}));
}

TEST(Calls, AtomicFinishesNeedNothingSetUp) {
  const StandInGpu gpu(mi300x);
  const auto launches_and_copies = [&](Finish finish, Fence fence) {
    EXPECT_EQ(count_to(7, gpu, finish, fence), 7);
    return std::pair(gpu.runtime().launches.exchange(0), gpu.runtime().copies.exchange(0));
  };
  EXPECT_EQ(launches_and_copies(Finish::atomic_device_init, Fence::device), std::pair(1, 0));
  EXPECT_EQ(launches_and_copies(Finish::atomic_device_init, Fence::block), std::pair(2, 0));
  EXPECT_EQ(launches_and_copies(Finish::atomic_host_init, Fence::device), std::pair(1, 0));
}

TEST(Calls, ReplicasKeepNothingInAnEarlierValuesPadding) {
  const StandInGpu gpu(h100);
  const Hints hints = hints_of(BlockSize{2}, Finish::atomic_device_init);
  const auto add_ones = [](int /*i*/, auto&... sums) { ((sums += 1), ...); };
  int narrow = 0;
  double first = 0;
  double second = 0;
  gpu(hints, 9, [](int /*i*/, double& /*least*/) {}, Kokkos::Min<double>(first));
  gpu(hints, 9, add_ones, Kokkos::Sum<int>(narrow), Kokkos::Sum<double>(second));
  gpu(hints, 9, add_ones, Kokkos::Sum<double>(first), Kokkos::Sum<double>(second));
  EXPECT_EQ(std::tuple(narrow, first, second), std::tuple(9, 9.0, 9.0));
}

TEST(Calls, ALargeValueLeavesRoomForTheTable) {
  const StandInGpu gpu(mi300x);
  Kokkos::Array<double, 3> exact{};
  Packet<unsigned char, 4000> large{};
  struct Functor : PacketFunctor<unsigned char, 4000> {
    void operator()(int /*i*/, Kokkos::Array<double, 3>& /*terms*/, value_type& /*value*/) const {}
  };
  EXPECT_TRUE(refuses(
      [&] {
        gpu(hints_of(BlockSize{1024}), 9, Functor{}, ExactSum<Kokkos::Array<double, 3>>(exact),
            large);
      },
      {"1 to 960"}));
}

TEST(Calls, AFinishThatCannotRunFallsToLastBlock) {
  const StandInGpu gpu(h100);
  const PacketFunctor<int, 2> functor;
  Packet<int, 2> result{};
  const auto finish_for = [&](const Hints& hints) {
    gpu(hints_of(BlockSize{2}, hints), 9, functor, result);
    EXPECT_EQ(result, functor.expected(9));
    return last_launch().finish;
  };
  EXPECT_EQ(finish_for(hints_of(Finish::atomic_host_init)), Finish::last_block);
  EXPECT_EQ(finish_for(hints_of(Finish::host)), Finish::host);
  gpu.defaults->set(std::nullopt, hints_of(Finish::host));
  EXPECT_EQ(finish_for({}), Finish::last_block) << "Only the code may move a user's join.";

  EXPECT_EQ(count_to(9, StandInGpu<true>(h100), Finish::host), 9);
  EXPECT_EQ(last_launch().finish, Finish::last_block);
}

}  // namespace
