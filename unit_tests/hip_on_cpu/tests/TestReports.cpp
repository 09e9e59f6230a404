// Each fault that the emulator must report, beside the nearest kernel that is right.

#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#include <string>

namespace {

/// Runs a kernel on one word, which starts as 0, and returns that word.
int run(void (*kernel)(int*), unsigned blocks, unsigned threads, std::size_t lds = 0) {
  int word = 0;
  kernel<<<blocks, threads, lds>>>(&word);
  EXPECT_EQ(hipDeviceSynchronize(), hipSuccess);
  return word;
}

/// A report has the fault, the kernel and the seed, which CMakeLists.txt sets.
std::string report(const std::string& fault, const std::string& kernel) {
  return "hip-on-cpu: " + fault + ".*" + kernel + ".*HIP_ON_CPU_SEED=7 ";
}

__global__ void wait_for_all_blocks(int* count) {
  atomicAdd(count, 1);
  while (atomicAdd(count, 0) != static_cast<int>(gridDim.x)) {
  }
}

__global__ void loop_for_ever(int* /*word*/) {
  for (;;) asm volatile("");
}

template <unsigned Split>
__global__ void two_barriers(int* count) {
  if (threadIdx.x < Split) {
    __syncthreads();
    atomicAdd(count, 1);
  } else {
    atomicAdd(count, 2);
    __syncthreads();
  }
}

TEST(Reports, BlocksThatWaitForOnesThatCannotStart) {
  EXPECT_EQ(run(wait_for_all_blocks, 8, 1), 8);
  EXPECT_DEATH(run(wait_for_all_blocks, 9, 1), report("deadlock: no block", "wait_for_all_blocks"));
}

TEST(Reports, ALoopThatNeverGivesWay) {
  EXPECT_DEATH(run(loop_for_ever, 1, 1), report("deadlock: no block", "loop_for_ever"));
}

TEST(Reports, DifferentBarriers) {
  const std::string words = report("deadlock: threads wait at different barriers", "two_barriers");
  EXPECT_EQ(run(two_barriers<64>, 1, 64), 64);
  EXPECT_DEATH(run(two_barriers<64>, 1, 65), words);
  EXPECT_DEATH(run(two_barriers<5>, 1, 6), words);
}

/// Adds up the numbers of `Lanes` lanes, in the belief that there are `Assumed`.
template <unsigned Lanes, unsigned Assumed>
__global__ void add_up_lanes(int* count) {
  if (threadIdx.x >= Lanes) return;
  auto sum = static_cast<int>(threadIdx.x);
  for (unsigned distance = 1; distance < Lanes; distance *= 2) {
    const int other = __shfl_down(sum, distance);
    if (threadIdx.x + distance < Assumed) sum += other;
  }
  if (threadIdx.x == 0) *count = sum;
}

__global__ void branch_on_next_lane(int* count) {
  if (__shfl_down(threadIdx.x, 1) == 0) atomicAdd(count, 1);
}

TEST(Reports, TheUseOfAShuffleFromAnInactiveLane) {
  const std::string fault = "a value that was shuffled from an inactive lane is used";
  EXPECT_EQ(run(add_up_lanes<21, 21>, 1, 21), 210);
  EXPECT_EQ(run(add_up_lanes<21, 21>, 1, 32), 210);
  EXPECT_DEATH(run(add_up_lanes<21, 22>, 1, 21), report(fault, "add_up_lanes"));
  EXPECT_DEATH(run(add_up_lanes<21, 22>, 1, 32), report(fault, "add_up_lanes"));
  EXPECT_EQ(run(branch_on_next_lane, 1, 64), 0);
  EXPECT_DEATH(run(branch_on_next_lane, 1, 63), report(fault, "branch_on_next_lane"));
}

/// Has 1 KB of static LDS, and uses the first 63 KB of the dynamic.
__global__ void fill_lds(int* word) {
  __shared__ int fixed[256];
  extern __shared__ int dynamic[];
  const int last = 63 * 256 - 1 - *word;
  fixed[*word] = 2;
  dynamic[last] = 3;
  __syncthreads();
  *word = fixed[threadIdx.x] * dynamic[last - threadIdx.x];
}

TEST(Reports, TooMuchLds) {
  constexpr std::size_t rest = 63 * 1024;
  EXPECT_EQ(run(fill_lds, 1, 1, rest), 6);
  EXPECT_DEATH(run(fill_lds, 1, 1, rest + 1), report(".* 65537 bytes of LDS", "fill_lds"));
  EXPECT_DEATH(run(fill_lds, 1, 1, rest - 4), report("a store went past the LDS", "fill_lds"));
}

TEST(Reports, TooManyThreads) {
  EXPECT_EQ(run(two_barriers<1024>, 1, 1024), 1024);
  EXPECT_DEATH(run(two_barriers<1024>, 1, 1025), report(".* of 1025 threads", "two_barriers"));
}

TEST(Reports, ACallThatIsNotImplemented) {
  const auto* kernel = reinterpret_cast<const void*>(fill_lds);
  EXPECT_DEATH(
      static_cast<void>(hipFuncSetAttribute(kernel, hipFuncAttributeMaxDynamicSharedMemorySize, 1)),
      report("not implemented: hipFuncSetAttribute", ""));
}

}  // namespace
