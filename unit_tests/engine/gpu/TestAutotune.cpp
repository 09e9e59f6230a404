#include "StandInGpu.hpp"
#include "support/Errors.hpp"
#include "support/TuningFolder.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

/// Asynchronous calls on a device whose clock favours half occupancy with blocks of 128.
struct TimedCalls {
  TimedCalls() {
    gpu.runtime().runs_kernels = false;
    gpu.runtime().cost = [this](unsigned grid, unsigned block) {
      return block == 128 && grid == 132 * 8 ? best_time : 100.0;
    };
    hints.set(Autotune{});
  }

  Launch call(int count = 1 << 24) {
    int result = 0;
    gpu(hints, count, [](int /*i*/, int& /*sum*/) {}, result);
    return last_launch();
  }
  Launch settle(bool wait_between_calls = true) {
    for (int calls = 0; calls < 100; ++calls) {
      EXPECT_TRUE(call().trial);
      if (wait_between_calls) gpu.runtime().synchronize(gpu.stream);
    }
    return call();
  }

  StandInGpu<true> gpu{h100};
  Hints hints;
  double best_time = 80;
};
class Autotuning : public TuningFolder, public TimedCalls {};
class Environment : public testing::Test, public TimedCalls {};

TEST_F(Autotuning, SettlesOnTheFastestWithOneLaunchACall) {
  const Launch settled = settle();
  EXPECT_EQ(std::tuple(settled.trial, settled.block, settled.grid),
            std::tuple(false, 128, 132 * 8));
  EXPECT_EQ(gpu.runtime().launches, 101);
  EXPECT_FALSE(call((1 << 25) - 1).trial);
  EXPECT_TRUE(call(1 << 25).trial);
  gpu.label = "another";
  EXPECT_TRUE(call().trial);
}

TEST_F(Autotuning, KeepsTheDefaultsWithinNoise) {
  best_time = 99.5;
  EXPECT_EQ(settle().block, gpu.defaults->get({Kind::scalar, 1 << 24}).block_size);
}

TEST_F(Autotuning, LeavesTheCodesHintsAlone) {
  hints.set(BlockSize{96});
  for (int calls = 0; calls < 110; ++calls) {
    const Launch launch = call();
    EXPECT_EQ(std::pair(launch.block, launch.finish), std::pair(96, Finish::last_block));
  }
}

TEST_F(Autotuning, NeverBlocksAndStillLearnsFromLateTimes) {
  EXPECT_FALSE(settle(false).trial);
  EXPECT_EQ(gpu.runtime().syncs, 0);
  gpu.runtime().synchronize(gpu.stream);
  EXPECT_EQ(call().block, 128);
}

TEST_F(Autotuning, ASavedResultIsUsedFromTheFirstCall) {
  settle();
  save_tuning(path());
  clear_tuning();
  load_tuning(path());
  const Launch launch = call();
  EXPECT_EQ(std::tuple(launch.trial, launch.block, launch.grid), std::tuple(false, 128, 132 * 8));
}

// These two are the programs of tuning/environment.sh. They ask for no tuning.
TEST_F(Environment, DISABLED_SixtyCalls) {
  hints = {}, gpu.label = "<b>dt</b>";
  for (int calls = 0; calls < 60; ++calls) call(), gpu.runtime().synchronize(gpu.stream);
  EXPECT_EQ(gpu.runtime().launches, 60);
}
TEST_F(Environment, DISABLED_AnotherRank) {
  hints = {}, gpu.label = "halo";
  EXPECT_TRUE(call().trial);
}

TEST_F(Environment, DISABLED_NoLabel) {
  hints = {}, gpu.label = "";
  EXPECT_FALSE(call().trial);
}

TEST_F(Autotuning, NeedsALabel) {
  gpu.label = "";
  EXPECT_TRUE(refuses([&] { call(); }, {"Autotune", "label"}));
}

}  // namespace
