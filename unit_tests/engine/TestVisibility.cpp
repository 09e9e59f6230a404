// What a blocking call on a GPU promises of its functor's writes, and how it waits for that.

#include "support/HintMatrix.hpp"
#include "support/Visibility.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;
using Space = Kokkos::DefaultExecutionSpace;

#ifdef KOKKOS_ENABLE_CUDA
constexpr Wait usual = Wait::visible;
constexpr int calls = 100, longest = 100000;
#else
constexpr Wait usual = Wait::stream;
constexpr int calls = 2, longest = 7000;
#endif

template <class Memory>
void check_every_call(int some_calls, int count) {
  const Kokkos::View<int*, Memory> stamps("stamps", count + 1);
  for (Hints hints : hint_combinations(false)) {
    hints.set(Wait::visible), hints.set(ResultMemory::pinned);
    for (int call = 0; call < int(Call::count); ++call) {
      ASSERT_EQ(count_stale<Space>(Call(call), hints, stamps.data(), count, some_calls), 0)
          << call << ", " << describe(hints, count);
      ASSERT_TRUE(Call(call) == Call::teams || last_launch().wait == Wait::visible);
    }
  }
}

TEST(Visibility, SmallCallsLeaveNothingStale) {
  check_every_call<Kokkos::SharedHostPinnedSpace>(2, 600);
}

TEST(Visibility, TheHostSeesEveryWriteUnderLoad) {
  for (const int count : {200, 5000, longest / 4})
    check_every_call<Kokkos::SharedHostPinnedSpace>(calls, count);
  check_every_call<Kokkos::SharedSpace>(2, longest);
}

struct CountStale {
  const int* stamps;
  int number;
  KOKKOS_FUNCTION void operator()(int i, int& stale) const { stale += stamps[i] == number ? 0 : 1; }
};

TEST(Visibility, AnotherStreamSeesEveryWrite) {
  const Space first = new_instance<Space>(), second = new_instance<Space>();
  const Array<Space, int> stamps("stamps", longest);
  for (int number = 1; number <= 10 * calls; ++number) {
    double sum = 0;
    Kokkos::parallel_reduce(tune(Kokkos::RangePolicy<Space>(first, 0, longest), Wait::visible),
                            Stamps{stamps.data(), longest, number}, ExactSum<double>(sum));
    int stale = -1;
    Kokkos::parallel_reduce(tune(Kokkos::RangePolicy<Space>(second, 0, longest), Wait::visible),
                            CountStale{stamps.data(), number}, stale);
    ASSERT_EQ(std::pair(sum, stale), std::pair(double{longest}, 0));
  }
}

template <class... Each>
Wait wait_under(const Each&... hints) {
  double sum = 0;
  Kokkos::parallel_reduce(tune(Kokkos::RangePolicy<Space>(0, 9), hints...), Indices{},
                          ExactSum<double>(sum));
  EXPECT_EQ(sum, 36);
  return last_launch().wait;
}

TEST(Visibility, ExplicitHintsKeepTheirMeaning) {
  EXPECT_EQ(wait_under(), usual);
  EXPECT_EQ(wait_under(Fence::device), usual);
  EXPECT_EQ(wait_under(Fence::block), Wait::stream);
  EXPECT_EQ(wait_under(Fence::block, Wait::visible), Wait::visible);
  EXPECT_EQ(wait_under(Wait::poll), Wait::poll);
  EXPECT_EQ(wait_under(Wait::visible, ResultMemory::device_copy), Wait::stream);
}

TEST(Visibility, AToolOrAYieldingDeviceGetsTheStreamsWait) {
  namespace Events = Kokkos::Tools::Experimental;
  Events::set_end_parallel_reduce_callback([](std::uint64_t /*id*/) {});
  EXPECT_EQ(wait_under(Wait::visible), Wait::stream);
  Events::set_end_parallel_reduce_callback(nullptr);
  for (const unsigned flag :
       {REDUCEX_IMPL_API(DeviceScheduleYield), REDUCEX_IMPL_API(DeviceScheduleBlockingSync),
        REDUCEX_IMPL_API(DeviceScheduleAuto)}) {
    ASSERT_EQ(REDUCEX_IMPL_API(SetDeviceFlags)(flag), REDUCEX_IMPL_API(Success));
    EXPECT_EQ(wait_under(Wait::visible), flag == 0 ? Wait::visible : Wait::stream);
  }
}

}  // namespace
