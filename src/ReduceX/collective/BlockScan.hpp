#pragma once

#include <ReduceX/collective/Lanes.hpp>

namespace ReduceX::Impl::Gpu {

/// The shared memory of a scan across a block of whole warps, of which there are no more than a
/// warp has lanes. It is free for the next one after a barrier.
template <class T>
struct BlockScan {
  T of_warp[max_warps];
  T before_block, total;

  /// All threads call this. Returns the join of what comes before the block, and of the values of
  /// lower threads. `join` commutes, and `T{}` is its identity. The whole first warp calls
  /// `start(total)`, which returns what comes before; only lane 0's argument and result count.
  template <class Device, class Join, class Start>
  REDUCEX_IMPL_DEVICE T exclusive(T value, const Join& join, const Start& start) {
    const unsigned size = Device::warp_size(), lane = lane_of<Device>();
    const unsigned warp = Device::thread() / size, warps = Device::threads() / size;
    T before = Lanes<Device>::of().scan_through(value, join);
    if (lane + 1 == size) of_warp[warp] = value;
    Device::barrier();
    if (warp == 0) {
      Scanned<T> sums{};
      if (lane < warps) {
        sums = Lanes<Device>{0, warps, lane}.scan(of_warp[lane], join);
        of_warp[lane] = sums.before;
      }
      const T earlier = start(sums.all);
      if (lane == 0) before_block = earlier, total = sums.all;
    }
    Device::barrier();
    join(before, of_warp[warp]), join(before, before_block);
    return before;
  }
};

}  // namespace ReduceX::Impl::Gpu
