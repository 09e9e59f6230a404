#pragma once

#include <ReduceX/tuning/Hints.hpp>

namespace ReduceX::Impl {

/// Which engine an execution space has.
enum class Backend { none, host, cuda, hip };

/// A back end's tuning for one kind of kernel over `length` indices.
struct VendorTraits {
  int block_size;
  /// `Occupancy::automatic()`, as a multiple of the blocks that fit. Above 1 it queues more.
  int occupancy_numerator;
  int occupancy_denominator;
  Finish finish;
  Fence fence;
  int atomic_replicas;

  static VendorTraits of(Backend backend, Kind kind, std::uint64_t length);
  Hints hints() const;
};

}  // namespace ReduceX::Impl
