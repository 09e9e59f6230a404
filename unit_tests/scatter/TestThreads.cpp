// A host's cells under threads that Kokkos does not know. ThreadSanitizer runs these.

#include <atomic>
#include <thread>

#include "support/FloatingPointModes.hpp"
#include "support/Scatters.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;
using Host = Kokkos::DefaultHostExecutionSpace;

void on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::thread> threads;
  threads.reserve(std::size_t(count));
  for (int t = 0; t < count; ++t) threads.emplace_back(work, t);
  for (std::thread& thread : threads) thread.join();
}

TEST(ScatterThreads, ComeAndGoWithOneAccessAndLeaveTheirTerms) {
  const auto terms = random_terms<double>(24000, -300, 300, 1);
  const ScatterOn<Host> scatter("shared", 600);
  const auto access = scatter.access();
  access(599) += 0;
  for (int wave = 0; wave < 6; ++wave) {
    on_threads(4, [=, &terms](int t) {
      for (int i = 1000 * (4 * wave + t), end = i + 1000; i < end; ++i)
        access(i % 3 * 290) += terms[std::size_t(i)];
    });
  }
  const auto found = drained<Host>(scatter);
  for (std::size_t c = 0; c < 3; ++c) {
    std::vector<double> own;
    for (std::size_t i = c; i < terms.size(); i += 3) own.push_back(terms[i]);
    EXPECT_EQ(found[c * 290], reference_sum(own));
  }
}

// Each thread adds to every cell of a phase, and past a barrier reads and moves one, while others
// already add to the next phase's in the same page.
TEST(ScatterThreads, ReadWhatWasAddedBeforeABarrier) {
  constexpr int threads = 4, phases = 60;
  const ScatterOn<Host> scatter("phases", threads * phases + 1);
  std::atomic<int> arrived = 0, wrong = 0;
  on_threads(threads, [&](int t) {
    for (int phase = 0; phase < phases; ++phase) {
      for (int k = 0; k < 9 * threads; ++k) {
        for (const double term : hidden_three) scatter.add(phase * threads + k % threads, term);
      }
      for (++arrived; arrived < threads * (phase + 1);) std::this_thread::yield();
      wrong += scatter.round(phase * threads + t) == 27 * threads ? 0 : 1;
      scatter.move_cell(threads * phases, phase * threads + t);
    }
  });
  EXPECT_EQ(wrong, 0);
  std::vector<double> expected(threads * phases, 0);
  expected.push_back(27 * threads * threads * phases);
  EXPECT_EQ(drained<Host>(scatter), expected);
}

TEST(ScatterThreads, ASubnormalBreaksATieUnderFlushToZero) {
  const ScatterOn<Host> scatter("tie", 2);
  const FloatingPointMode mode(FE_TONEAREST, true);
  scatter.add(0, 1.0), scatter.add(0, 0x1p-53), scatter.add(1, 0x1p-1074);
  scatter.move_cell(0, 1);
  EXPECT_EQ(drained<Host>(scatter)[0], 1 + 0x1p-52);
}

TEST(ScatterThreads, TakeMemoryOnlyForTheirOwnPart) {
  constexpr int part = 1 << 15;
  const auto scatter = create_scatter_view<double, Host>("parts", 8 * part);
  for (int step = 0; step < 3; ++step) {
    std::atomic<int> arrived = 0;
    on_threads(8, [&](int t) {
      for (int i = 0; i < part; ++i) scatter.add(t * part + i, 0.1 * i);
      for (++arrived; arrived < 8;) std::this_thread::yield();
    });
    EXPECT_EQ(drained<Host>(scatter).back(), 0.1 * (part - 1));
    EXPECT_LE(scatter.bytes_per_cell(), 20U);
  }
}

TEST(ScatterThreads, MemoryDoesNotGrowWithTheCountOfSmallTerms) {
  const ScatterOn<Host> scatter("long", 1);
  for (int i = 0; i < 200000; ++i) {
    for (const double term : hidden_three) scatter.add(0, term);
  }
  EXPECT_LE(scatter.bytes_per_cell(), 200000U);
  EXPECT_EQ(drained<Host>(scatter)[0], 600000);
}

#if defined(KOKKOS_ENABLE_SERIAL) && KOKKOS_VERSION >= 40400
TEST(ScatterThreads, PatchesWithInstancesOfTheirOwnWaitForNoOther) {
  const auto spaces = Kokkos::Experimental::partition_space(Kokkos::Serial(), std::vector(4, 1));
  std::vector<Array<Host, double>> meshes;
  std::vector<ScatterOn<Host>> scatters(4);
  for (auto& scatter : scatters) scatter = create_scatter_view(meshes.emplace_back("patch", 4000));
  Kokkos::parallel_for(range<Host>(4), [&](std::size_t p) {
    Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::Serial>(spaces[p], 0, 4000), [&](int i) {
      for (const double term : hidden_three) scatters[p].add(i, term);
    });
    scatters[p].drain_into(spaces[p], meshes[p]);
  });
  for (const auto& mesh : meshes) EXPECT_EQ(to_vector(mesh), std::vector<double>(4000, 3));
}
#endif

}  // namespace
