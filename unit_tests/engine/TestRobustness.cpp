// Concurrent callers, instances and their buffers.

#include <algorithm>
#include <thread>

#include "support/Instances.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Robust);

SPACE_TEST(Robust, SeveralThreadsReduceAtOnce) {
  // Kokkos's Threads back end takes calls from one thread only.
  if (std::string(Space::name()) == "Threads") GTEST_SKIP();
  check_both_sums(Space(), 1);
  for (const bool shared_instance : {true, false}) {
    std::vector<Space> spaces(4);
    if (!shared_instance) std::generate(spaces.begin(), spaces.end(), new_instance<Space>);
    std::vector<std::thread> callers;
    callers.reserve(spaces.size());
    for (const Space& space : spaces) {
      callers.emplace_back([&space, first = static_cast<int>(callers.size())] {
        for (int i = 0; i < 50; ++i)
          check_both_sums(space, first + 997 * i, i % 3 == 0 ? Wait::poll : Wait::stream);
      });
    }
    for (std::thread& caller : callers) caller.join();
  }
}

SPACE_TEST(Robust, ThousandsOfReductionsInFlight) {
  constexpr int count = 3000;
  const Space spaces[] = {new_instance<Space>(), new_instance<Space>()};
  const Array<Space, double> sums("sums", count);
  Kokkos::deep_copy(sums, -1);
  for (int i = 0; i < count; ++i) {
    const auto policy = tune(Kokkos::RangePolicy<Space>(spaces[i % 2], 0, 3 * i));
    const Cell<Space, double> cell(sums.data() + i);
    if (i % 3 == 0) {
      Kokkos::parallel_reduce(policy, Indices{}, cell);
    } else {
      Kokkos::parallel_reduce(policy, Indices{}, ExactSum<double, Space>(cell));
    }
  }
  EXPECT_EQ(last_launch().asynchronous, is_gpu<Space>);
  Kokkos::fence();
  const auto found = to_vector(sums);
  for (int i = 0; i < count; ++i)
    ASSERT_EQ(found[static_cast<std::size_t>(i)], Indices::expected(3 * i)) << i;
}

SPACE_TEST(Robust, InstancesComeAndGo) {
  for (int i = 0; i < 200; ++i) check_both_sums(new_instance<Space>(), 9000 + i, Wait::poll);
}

SPACE_TEST(Robust, TheCallAfterOneThatThrewIsRight) {
  const auto all = range<Space>(50000);
  const auto throws = [](int, int, int, std::int64_t) -> std::int64_t {
    throw std::range_error("mine");
  };
  double sum = 7;
  for (int turn = 0; turn < 3; ++turn) {
    EXPECT_TRUE(refuses(
        [&] {
          ReduceX::parallel_reduce(all, Indices{}, ExactSum<double, Space>(Cell<Space, double>()));
        },
        {"not allocated"}));
    check_both_sums(Space(), 50000);
    const auto policy = tune(all, Occupancy::custom(throws));
    EXPECT_THROW(ReduceX::parallel_reduce(policy, Indices{}, sum), std::range_error);
    EXPECT_THROW(ReduceX::parallel_reduce(policy, Indices{}, ExactSum<double>(sum)),
                 std::range_error);
    check_both_sums(Space(), 50000, Wait::poll);
  }
  EXPECT_EQ(sum, 7);
}

#ifdef KOKKOS_ENABLE_OPENMP
SPACE_TEST(Robust, InsideAHostParallelRegion) {
  check_both_sums(Space(), 1);
  Kokkos::parallel_for(range<Kokkos::OpenMP>(12),
                       [](int i) { check_both_sums(Space(), 3000 + i); });
#pragma omp parallel for num_threads(3)
  for (int i = 0; i < 12; ++i) check_both_sums(Space(), 3000 + i);
}
#endif

#ifdef REDUCEX_IMPL_HAS_GPU
// A new stream often gets the handle of the one before it.
TEST(RobustOnGpu, StreamsComeAndGoWithMemoryFlat) {
  using Space = Kokkos::DefaultExecutionSpace;
  constexpr int count = 600;
  const Array<Space, double> sums("sums", 2 * count);
  std::size_t free_bytes[2] = {};
  for (std::size_t& free : free_bytes) {
    Kokkos::deep_copy(sums, -1);
    for (int i = 0; i < count; ++i) {
      REDUCEX_IMPL_API(Stream_t) stream = nullptr;
      ASSERT_EQ(REDUCEX_IMPL_API(StreamCreate)(&stream), REDUCEX_IMPL_API(Success));
      {
        const auto policy = tune(Kokkos::RangePolicy<Space>(Space(stream), 0, 100000 + i));
        const Cell<Space, double> exact(sums.data() + 2 * i), ordinary(sums.data() + 2 * i + 1);
        Kokkos::parallel_reduce(policy, Indices{}, ExactSum<double, Space>(exact));
        Kokkos::parallel_reduce(policy, Indices{}, ordinary);
      }
      ASSERT_EQ(REDUCEX_IMPL_API(StreamDestroy)(stream), REDUCEX_IMPL_API(Success));
    }
    ASSERT_EQ(REDUCEX_IMPL_API(DeviceSynchronize)(), REDUCEX_IMPL_API(Success));
    const auto found = to_vector(sums);
    for (int i = 0; i < 2 * count; ++i)
      ASSERT_EQ(found[static_cast<std::size_t>(i)], Indices::expected(100000 + i / 2)) << i;
    std::size_t total = 0;
    ASSERT_EQ(REDUCEX_IMPL_API(MemGetInfo)(&free, &total), REDUCEX_IMPL_API(Success));
  }
  // A workspace for each stream would be 75 MB.
  EXPECT_GE(free_bytes[1] + (std::size_t{8} << 20), free_bytes[0]);
}

// The kernel cannot end until the host has returned from both calls.
void reduce_behind_a_gate() {
  using Space = Kokkos::DefaultExecutionSpace;
  const Space space = new_instance<Space>();
  const Kokkos::View<int, Kokkos::SharedHostPinnedSpace> gate("gate");
  const Cell<Space, double> sum("sum");
  const auto functor = KOKKOS_LAMBDA(int, double& term) {
    int spins = 0;
    while (*static_cast<volatile int*>(gate.data()) == 0 && spins < 5000000) ++spins;
    term += spins < 5000000 ? 1 : 0;
  };
  for (const int open : {1, 0}) {  // The first turn loads the kernel and allocates.
    gate() = open;
    Kokkos::parallel_reduce(Kokkos::RangePolicy<Space>(space, 0, 2), functor,
                            ExactSum<double, Space>(sum));
    Kokkos::parallel_reduce(
        "gated",
        tune(Kokkos::RangePolicy<Space>(space, 0, 3), Autotune{}, BlockSize{64}, Fence::block),
        functor, ExactSum<double, Space>(sum));
    if (open == 0) check_both_sums(Space(), 5);  // Another instance is not held up.
    *static_cast<volatile int*>(gate.data()) = 1;
    space.fence();
    EXPECT_EQ(value_of(sum), 3);
    check_both_sums(Space(), 5);
  }
  clear_tuning();
}

TEST(RobustOnGpu, ADeviceResultDoesNotBlock) { reduce_behind_a_gate(); }
#endif

SPACE_TEST(Robust, AutotuningKeepsExactBitsAndCallsOnceAnIndex) {
  const auto terms = ill_conditioned<double>(40000, 9);
  const double expected = reference_sum(terms);
  const auto x = to_view<Space>(terms);
  const Array<Space, int> calls("calls", terms.size());
  for (int call = 0; call < 102; ++call) {
    double sum = 0;
    Kokkos::parallel_reduce(
        "learning", tune(range<Space>(terms.size()), Autotune{}),
        KOKKOS_LAMBDA(int i, double& term) {
          ++calls(i);
          term += x(i);
        },
        ExactSum<double>(sum));
    ASSERT_TRUE(same_bits(sum, expected));
    EXPECT_EQ(last_launch().trial, is_gpu<Space> && call < 100);
  }
  EXPECT_EQ(to_vector(calls), std::vector<int>(terms.size(), 102));
  clear_tuning();
}

}  // namespace
