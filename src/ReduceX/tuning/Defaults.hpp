#pragma once

#include <ReduceX/Errors.hpp>
#include <ReduceX/tuning/Hints.hpp>
#include <atomic>
#include <mutex>

namespace ReduceX::Impl {

/// Whose defaults an execution space has. With `none`, it has no engine.
enum class Backend { none, host, cuda, hip };

/// What a default may depend on.
struct Workload {
  Kind kind;
  std::uint64_t length;
  int rank = 1;
  std::size_t value_bytes = sizeof(double);
  bool along_axes = false;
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
};

/// One execution space's defaults: its vendor's, under whatever the user has set. Thread-safe.
class SpaceDefaults {
 public:
  explicit SpaceDefaults(Backend backend) : m_backend(backend) {}

  Backend backend() const { return m_backend; }
  /// What the user has set.
  Hints changes(Kind kind) const;
  /// `given`, with the vendor's choice for every hint that it lacks.
  Hints complete(const Workload& work, const Hints& given) const;
  Hints get(const Workload& work) const { return complete(work, changes(work.kind)); }
  /// With no kind, for every kind of reduction.
  void set(std::optional<Kind> kind, const Hints& hints);
  void reset();

 private:
  Backend m_backend;
  mutable std::mutex m_mutex;
  std::atomic<bool> m_has_changes = false;  ///< Spares most calls the lock.
  Hints m_changes[kind_count];
};

/// What the choice of hints may depend on in one call.
struct Request {
  Caller caller;
  const SpaceDefaults& defaults;
  const Hints& hints;  ///< Those in the code.
  Kind kind;
  int rank;
  std::uint64_t length;
  std::size_t value_bytes;
  bool order_matters = false;  ///< Some result is rounded at each join.
  bool host_may_join = false;  ///< No join is a user's, which might read device memory.
  bool along_axes = false;
  bool may_search = true;  ///< Hints would steer the kernel that takes the time.

  Workload workload() const { return {kind, length, rank, value_bytes, along_axes}; }
  VendorTraits traits() const { return VendorTraits::of(defaults.backend(), workload()); }
};

}  // namespace ReduceX::Impl
