// Where a result travels, by the emulator's account and not only by ReduceX's.

#include <gtest/gtest.h>
#include <ReduceX.hpp>
#include <algorithm>
#include <bit>

#include "../device/Settings.hpp"
#include "../runtime/Memory.hpp"

namespace {

using HipOnCpu::MemoryKind;

bool holds(MemoryKind kind, int value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  return std::ranges::any_of(HipOnCpu::allocations_of(kind), [&](const auto& allocation) {
    return !std::ranges::search(allocation, bytes).empty();
  });
}

int times_1000(int term) {
  int sum = 0;
  ReduceX::parallel_reduce(
      ReduceX::tune(Kokkos::RangePolicy<>(0, 1000), ReduceX::Finish::last_block),
      KOKKOS_LAMBDA(int, int& value) { value += term; }, sum);
  return sum;
}

TEST(ResultPath, IsTheDevicesOwnMemoryOnAnApuAndPinnedMemoryOnACard) {
  const bool apu = HipOnCpu::settings().integrated;
  times_1000(1);  // A first call uploads the addresses of Kokkos's locks.
  const std::size_t copies = HipOnCpu::copy_count();
  const int sum = times_1000(1234567);
  EXPECT_EQ(sum, 1234567000);
  EXPECT_EQ(ReduceX::last_launch().result_memory,
            apu ? ReduceX::ResultMemory::unified : ReduceX::ResultMemory::pinned);
  EXPECT_EQ(HipOnCpu::copy_count(), copies);
  EXPECT_EQ(holds(MemoryKind::fine_grained, sum), apu);
  EXPECT_EQ(holds(MemoryKind::pinned, sum), !apu);
}

}  // namespace
