#pragma once

// Those who share a nested range on a GPU: a thread's vector lanes, or a team's threads.
//
// Each has `rank()`, `size()`, and `scan(value, join)`, where `join` commutes and `T{}` is its
// identity. `any(bool)` or `barrier()` must come between two scans.

#include <ReduceX/algorithm/scan/Terms.hpp>
#include <ReduceX/algorithm/scan/WordScan.hpp>
#include <ReduceX/collective/BlockScan.hpp>
#include <ReduceX/kokkos/Compatibility.hpp>

#ifdef REDUCEX_IMPL_HAS_GPU
#include <ReduceX/backend/gpu/vendor/TeamLanes.hpp>

namespace ReduceX::Impl::Scan {

template <class T, class Exchange>
REDUCEX_IMPL_DEVICE T exchanged(T value, const Exchange& exchange) {
  auto packed = Gpu::Packed<T>::of(value);
  REDUCEX_IMPL_UNROLL
  for (std::uint32_t& word : packed.word) word = exchange(word);
  packed.unpack(value);
  return value;
}

/// Scans the lanes of a group that are `step` apart. Leaves the join through its own in `value`,
/// and returns that before it.
template <class T, class Join>
REDUCEX_IMPL_DEVICE T scan_lanes(const Gpu::LaneGroup& lanes, unsigned step, T& value,
                                 const Join& join) {
  const auto below = [&](unsigned distance) REDUCEX_IMPL_INLINED {
    return Scan::exchanged(value, [&](std::uint32_t word) { return lanes.below(word, distance); });
  };
  const auto stage = [&](unsigned distance) REDUCEX_IMPL_INLINED {
    const T other = below(distance);
    if (lanes.lane() >= distance) join(value, other);
  };
  if (std::is_same_v<T, Pair> && step == 1 && lanes.size() == Gpu::Vendor::warp_size()) {
    REDUCEX_IMPL_UNROLL
    for (unsigned distance = 1; distance < Gpu::Vendor::warp_size(); distance *= 2) stage(distance);
  } else {
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned distance = step; distance < lanes.size(); distance *= 2) stage(distance);
  }
  const T before = below(step);
  return lanes.lane() >= step ? before : T{};
}

struct VectorLanes {
  REDUCEX_IMPL_DEVICE static unsigned rank() { return Gpu::LaneGroup::row().lane(); }
  REDUCEX_IMPL_DEVICE static unsigned size() { return Gpu::LaneGroup::row().size(); }
  REDUCEX_IMPL_DEVICE static bool any(bool yes) { return Gpu::LaneGroup::row().any(yes); }
  REDUCEX_IMPL_DEVICE static void barrier() { Gpu::LaneGroup::row().barrier(); }

  template <class T, class Join>
  REDUCEX_IMPL_DEVICE static Scanned<T> scan(T value, const Join& join) {
    const auto row = Gpu::LaneGroup::row();
    const T before = Scan::scan_lanes(row, 1, value, join);
    return {before, Scan::exchanged(value, [&](std::uint32_t word) { return row.last(word); })};
  }
};

/// Without `EachLane`, as in Kokkos, all of a thread's lanes make its calls, and are taken to
/// agree.
template <bool EachLane>
struct TeamThreads {
  REDUCEX_IMPL_DEVICE static unsigned rank() {
    return EachLane ? Gpu::LaneGroup::thread() : Gpu::LaneGroup::team_rank();
  }
  REDUCEX_IMPL_DEVICE static unsigned size() {
    return EachLane ? Gpu::LaneGroup::threads() : Gpu::LaneGroup::team_size();
  }
  REDUCEX_IMPL_DEVICE static bool any(bool yes) { return Gpu::LaneGroup::any_in_team(yes); }
  REDUCEX_IMPL_DEVICE static void barrier() { Gpu::VendorDevice::barrier(); }

  template <class T, class Join>
  REDUCEX_IMPL_DEVICE static Scanned<T> scan(T value, const Join& join) {
    using Gpu::LaneGroup;
    const auto lanes = LaneGroup::warp();
    const unsigned width = Gpu::Vendor::warp_size(), own = LaneGroup::thread() / width;
    T before = Scan::scan_lanes(lanes, EachLane ? 1 : LaneGroup::vector_length(), value, join);
    T* const totals = LaneGroup::team_shared<T[Gpu::max_warps]>();
    if (lanes.lane() + 1 == lanes.size()) totals[own] = value;
    barrier();
    T all = totals[0], earlier{};
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned warp = 1; warp * width < LaneGroup::threads(); ++warp) {
      if (warp == own) earlier = all;
      join(all, totals[warp]);
    }
    if (own != 0) join(before, earlier);
    return {before, all};
  }
};

}  // namespace ReduceX::Impl::Scan

#endif
