#pragma once

// Scans across a block of whole warps, of which there are no more than a warp has lanes.

#include <ReduceX/collective/WarpJoin.hpp>

namespace ReduceX::Impl::Gpu {

inline constexpr unsigned max_warps = 32;

template <class Device>
REDUCEX_IMPL_DEVICE unsigned lane_of() {
  return Device::thread() % Device::warp_size();
}

/// The number of the first lane that a vote has, or the warp's size if it has none.
template <class Device>
REDUCEX_IMPL_DEVICE unsigned first_lane(std::uint64_t votes) {
  return votes == 0 ? Device::warp_size()
                    : static_cast<unsigned>(bit_width(votes & (0 - votes)) - 1);
}

/// A thread's place in a scan. A warp's lanes go from last to first, because `join_in_warp` leaves
/// each with the join of its own value and all the higher lanes'.
template <class Device>
REDUCEX_IMPL_DEVICE unsigned scan_rank() {
  return Device::thread() ^ (Device::warp_size() - 1);
}

/// The shared memory of a scan. It is free for the next one after a barrier.
template <class T>
struct BlockScan {
  T through_warp[max_warps];
  T before_block;

  /// All threads call this. Returns the join of what comes before the block, and of the values of
  /// lower ranks. `join` commutes, and `T{}` is its identity. The whole first warp calls
  /// `start(total)`, which returns what comes before; only lane 0's argument and result count.
  template <class Device, class Join, class Start>
  REDUCEX_IMPL_DEVICE T exclusive(T value, const Join& join, const Start& start) {
    const unsigned size = Device::warp_size(), lane = lane_of<Device>();
    const unsigned warp = Device::thread() / size, warps = Device::threads() / size;
    Gpu::join_in_warp<Device>(value, size, size, join);
    if (lane == 0) through_warp[warp] = value;
    auto packed = Packed<T>::of(value);
    Device::shuffle_down(packed.word, 1, size);
    value = T{};
    if (lane + 1 < size) packed.unpack(value);
    Device::barrier();

    if (warp == 0) {
      T total = lane < warps ? through_warp[warps - 1 - lane] : T{};
      Gpu::join_in_warp<Device>(total, size, warps, join);
      if (lane < warps) through_warp[warps - 1 - lane] = total;
      const T before = start(total);
      if (lane == 0) before_block = before;
    }
    Device::barrier();
    if (warp != 0) join(value, through_warp[warp - 1]);
    join(value, before_block);
    return value;
  }

  /// After `exclusive`: the join of the block's own values.
  template <class Device>
  REDUCEX_IMPL_DEVICE const T& total() const {
    return through_warp[Device::threads() / Device::warp_size() - 1];
  }
};

}  // namespace ReduceX::Impl::Gpu
