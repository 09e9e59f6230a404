// Concurrent callers, instances, and functors that are hard on a kernel.

#include <algorithm>
#include <thread>

#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Robust);

/// A new stream on a GPU, and elsewhere the default instance.
template <class Space>
Space new_instance() {
#ifdef REDUCEX_IMPL_HAS_GPU
  if constexpr (is_gpu<Space>)
    return Kokkos::Experimental::partition_space(Space(), std::vector{1})[0];
#endif
  return Space();
}

struct Indices {
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += i; }
  static double expected(int count) { return 0.5 * count * (count - 1); }
};

template <class Space>
void check_both_sums(const Space& space, int count, Wait wait = Wait::stream) {
  const auto policy = tune(Kokkos::RangePolicy<Space>(space, 0, count), wait);
  double exact = -1;
  double ordinary = -1;
  ReduceX::parallel_reduce(policy, Indices{}, ExactSum<double>(exact));
  ReduceX::parallel_reduce(policy, Indices{}, ordinary);
  EXPECT_EQ(std::pair(exact, ordinary),
            std::pair(Indices::expected(count), Indices::expected(count)));
}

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

#ifdef REDUCEX_IMPL_HAS_GPU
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

struct HugeFunctor {
  double table[5000];
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += table[i % 5000]; }
};

SPACE_TEST(Robust, AFunctorOfFortyKilobytes) {
  HugeFunctor functor{};
  const Cell<Space, double> first("first");
  double second = 0;
  for (int i = 0; i < 5000; ++i) functor.table[i] = i;
  Kokkos::parallel_reduce(range<Space>(10000), functor, ExactSum<double, Space>(first));
  functor.table[7] = 8;
  Kokkos::parallel_reduce(range<Space>(10000), functor, ExactSum<double>(second));
  EXPECT_EQ(value_of(first), 2 * Indices::expected(5000));
  EXPECT_EQ(second, 2 * Indices::expected(5000) + 2);
}

SPACE_TEST(Robust, AFunctorWithLockBasedAtomics) {
  using Pair = Kokkos::complex<double>;
  const Cell<Space, Pair> counter("counter");
  double sum = 0;
  Kokkos::parallel_reduce(
      range<Space>(300),
      KOKKOS_LAMBDA(int, double& term) {
        term += Kokkos::atomic_fetch_add(counter.data(), Pair(1, 2)).real();
      },
      ExactSum<double>(sum));
  EXPECT_EQ(sum, Indices::expected(300));
  EXPECT_EQ(value_of(counter).imag(), 600);
}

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

TEST(Scratch, IsReusedWhateverTheLength) {
  const Kokkos::DefaultHostExecutionSpace space;
  check_both_sums(space, 1000);
  const std::size_t bytes = Impl::Host::Scratch::pooled_bytes();
  for (const int count : {1000, 1 << 22}) check_both_sums(space, count);
  EXPECT_EQ(Impl::Host::Scratch::pooled_bytes(), bytes);
}

}  // namespace
