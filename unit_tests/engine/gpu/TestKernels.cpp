// The real kernels and their protocol, on host threads.

#include "StandInGpu.hpp"
#include "support/HintMatrix.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

void check_combinations(const Gpu::DeviceProperties& device, int block, int grid, int count,
                        std::uint32_t last_stamp = 0) {
  const auto terms = ill_conditioned<double>(static_cast<std::size_t>(count) + 1, 1);
  const Shapes shapes(StandInGpu(device, last_stamp), terms, terms.data(), count);
  for (Hints hints : hint_combinations(false)) {
    Impl::set_hints(hints, BlockSize{block}, Occupancy::blocks(grid));
    SCOPED_TRACE(describe(hints, count));
    shapes.check_with_atomics(hints, expect_hints_took_effect);
    shapes.check_others(hints);
  }
}

TEST(StandInKernels, WarpsOf32) { check_combinations(h100, 33, 2, 1500); }
TEST(StandInKernels, WavefrontsOf64) { check_combinations(mi300x, 67, 2, 300); }
TEST(StandInKernels, MoreBlocksThanRunAtOnce) { check_combinations(mi250x, 3, 11, 700); }
TEST(StandInKernels, OneThreadAndNoIndex) {
  check_combinations(h100, 1, 5, 77);
  check_combinations(h100, 2, 1, 0);
}

Hints small_grid(Fence fence, int grid) {
  return {Occupancy::blocks(grid), 2, Finish::last_block, fence, {}, {}};
}

TEST(StandInKernels, TheLaunchNumberWraps) {
  for (std::uint32_t before = 0; before < 20; before += 7)
    check_combinations(h100, 2, 4, 50, ~before);

  // A word from an earlier round of numbers must not pass for a new one.
  StandInRuntime runtime(h100);
  Gpu::Workspace workspace(runtime, ~std::uint32_t{1});
  std::vector<std::uint64_t*> words;
  for (const auto buffer : {Gpu::Workspace::stamped, Gpu::Workspace::pinned_outbox,
                            Gpu::Workspace::device_outbox, Gpu::Workspace::unified_outbox}) {
    words.push_back(static_cast<std::uint64_t*>(workspace.get(buffer, 8, nullptr)));
    *words.back() = Gpu::stamped_word(1, 123);
  }
  EXPECT_EQ(workspace.next_stamp(nullptr), ~std::uint32_t{0});
  EXPECT_EQ(workspace.next_stamp(nullptr), 1U);
  for (const std::uint64_t* word : words) EXPECT_FALSE(Gpu::has_stamp(*word, 1));
}

template <class T>
struct InPairs {
  const std::vector<T>& terms;
  void operator()(int i, Superaccumulator<T>& sum) const {
    const auto first = 2 * static_cast<std::size_t>(i);
    sum += terms[first];
    if (first + 1 < terms.size()) sum += terms[first + 1];
  }
};

template <class T>
void check_hard_inputs() {
  const StandInGpu<true> gpu(mi300a);
  int turn = 0;
  for (const auto& input : hard_inputs<T>()) {
    T sum = 1;
    gpu(small_grid(++turn % 3 == 0 ? Fence::device : Fence::block, 2),
        static_cast<int>(input.terms.size() + 1) / 2, InPairs<T>{input.terms}, ExactSum<T>(sum));
    EXPECT_TRUE(same_bits(sum, input.sum)) << input.name;
  }
}

TEST(StandInKernels, HardInputsRoundedOnTheDevice) {
  check_hard_inputs<float>();
  check_hard_inputs<double>();
}

TEST(StandInKernels, MoreBlocksThanOneWordCounts) {
  const auto terms = ill_conditioned<float>(Gpu::max_counted_blocks * 2 + 5, 2);
  float sum = 0;
  const int count = static_cast<int>(terms.size());
  const StandInGpu gpu(h100);
  gpu(
      {Occupancy::blocks(count), 1, Finish::last_block, Fence::block, {}, {}}, count,
      [&](std::size_t i, float& term) { term = terms[i]; }, ExactSum<float>(sum));
  EXPECT_TRUE(same_bits(sum, reference_sum(terms)));
}

TEST(StandInKernels, AllComponentsFitAnAmdDevice) {
  const auto& inputs = hard_inputs<double>();
  const auto add = [&](std::size_t i, double* terms, int& calls) {
    ++calls;
    for (std::size_t c = 0; c < 256; ++c)
      terms[c] = i < inputs[c].terms.size() ? inputs[c].terms[i] : 0;
  };
  for (const auto& device : {mi250x, h100}) {
    std::vector<double> sums(256);
    int calls = 0;
    const StandInGpu gpu(device);
    gpu(small_grid(Fence::block, 4), 3000, add, ExactSum<double[]>(sums.data(), 256),
        Kokkos::Sum<int>(calls));
    EXPECT_EQ(last_launch().finish,
              device.warp_size == 64 ? Finish::atomic_device_init : Finish::last_block);
    EXPECT_EQ(calls, 3000);
    for (std::size_t c = 0; c < 256; ++c) {
      if (inputs[c].terms.size() > 3000) continue;
      EXPECT_TRUE(same_bits(sums[c], inputs[c].sum)) << device.name << ", " << inputs[c].name;
    }
  }
}

}  // namespace
