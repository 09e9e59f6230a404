#pragma once

#include <ReduceX/tuning/Hints.hpp>

namespace ReduceX::Impl {

/// Which engine an execution space has.
enum class Backend { none, host, cuda, hip };

/// What a default may depend on.
struct Workload {
  Kind kind;
  std::uint64_t length;
  int rank = 1;
  std::size_t value_bytes = sizeof(double);
};

/// A back end's tuning for one workload.
struct VendorTraits {
  int block_size;
  /// `Occupancy::automatic()`, as a multiple of the blocks that fit. Above 1 it queues more.
  int occupancy_numerator;
  int occupancy_denominator;
  Finish finish;
  Fence fence;
  int atomic_replicas;
  /// If not 0, `Occupancy::automatic()` takes no more than this, on average.
  double max_blocks_per_multiprocessor = 0;

  static VendorTraits of(Backend backend, const Workload& work);
  Hints hints() const;
};

}  // namespace ReduceX::Impl
