// Where results travel and buffers lie, by the emulator's account and not only by ReduceX's.

#include <gtest/gtest.h>
#include <ReduceX.hpp>
#include <algorithm>
#include <bit>
#include "support/Spaces.hpp"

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

TEST(Buffers, ThatTheHostReadsWithoutWaitingAreCoherent) {
  const ReduceX::ExactScatter<double> on_device("device", 3);
  const ReduceX::ExactScatter<double, Kokkos::HostSpace> on_host("host", 3);
  const auto is_coherent = [](const void* report) {
    return std::ranges::any_of(HipOnCpu::allocations_of(MemoryKind::pinned),
                               [&](const auto& allocation) { return allocation.data() == report; });
  };
  EXPECT_TRUE(is_coherent(on_device.impl_store().cells().report));
  EXPECT_TRUE(is_coherent(on_host.impl_store().cells().report));
}

TEST(Buffers, LieOnTheDeviceOfTheirViewOrInstance) {
  using Exact = ReduceX::ExactSum<double>;
  hipStream_t stream = nullptr;
  ASSERT_EQ(hipSetDevice(1), hipSuccess);
  ASSERT_EQ(hipStreamCreate(&stream), hipSuccess);
  const Kokkos::HIP second(stream, Kokkos::Impl::ManageStream::yes);
  const Kokkos::RangePolicy<> all(second, 0, 8);
  const Kokkos::View<double*> mesh(Kokkos::view_alloc(second, "mesh"), 4);
  const Kokkos::View<int*> cells(Kokkos::view_alloc(second, "cells"), 1);
  const std::size_t on_first = HipOnCpu::allocations_of(MemoryKind::device).size();

  auto scatter = ReduceX::create_scatter_view(mesh, ReduceX::WideCells{1});
  scatter.resize(5), scatter.resize(4);
  Kokkos::parallel_for(
      all, KOKKOS_LAMBDA(int) {
        for (const double term : {1e300, 1e200, 1e100, 1.0}) scatter.add(0, term);
      });
  const std::size_t bytes = scatter.bytes_per_cell();
  Kokkos::View<std::uint64_t*> packet;
  scatter.pack(cells, packet);
  scatter.drain_into(mesh);
  EXPECT_EQ(Testing::to_vector(mesh), (std::vector<double>{8e300, 0, 0, 0}));
  EXPECT_GT(scatter.bytes_per_cell(), bytes);
  EXPECT_TRUE(Testing::refuses([&] { scatter.drain_into(Kokkos::HIP(), mesh); },
                               {"drain_into", "instance is on device 0", "cells are on device 1"}));

  const ReduceX::BinnedReduction<Exact> bins("bins", 4);
  bins.reduce(
      all, KOKKOS_LAMBDA(int i, const ReduceX::Bins<Exact>& each) { each.add(i % 4, 1.0); }, mesh);
  EXPECT_EQ(Testing::to_vector(mesh), std::vector(4, 2.0));
  EXPECT_EQ(HipOnCpu::allocations_of(MemoryKind::device).size(), on_first);
}

}  // namespace
