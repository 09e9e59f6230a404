#pragma once

// Tells a stored pointer from a number, on the host and on a GPU.

#include <ReduceX/Macros.hpp>
#include <cstdint>
#include <vector>

namespace ReduceX::Trace {

/// Addresses from `first` to `first + span`.
struct Addresses {
  std::uint64_t first = 1, span = 0;

  REDUCEX_IMPL_FORCEINLINE bool hold(std::uint64_t word) const { return word - first <= span; }
};

/// Something that a stored pointer can point into.
struct Target {
  Addresses addresses;
  std::uint64_t name;  ///< Stands for its first address, and is the same in every run.
};

/// All Targets. Two coarser tests come before the search, and few numbers pass them.
struct Targets {
  Addresses envelope;
  /// In whole megabytes, which take half the operations to test.
  struct Cluster {
    std::uint32_t first = ~0U, span = 0;
  } clusters[4];
  /// First Kokkos's allocations, and then the regions of the process, each in order.
  const Target* all = nullptr;
  unsigned allocations = 0, count = 0;

  /// Adds the regions to a list of allocations, and sorts it. The result points into the list.
  static Targets of(std::vector<Target>& list);

  REDUCEX_IMPL_FORCEINLINE static std::uint32_t megabyte_of(std::uint64_t address) {
    return static_cast<std::uint32_t>(address >> 20);
  }

  REDUCEX_IMPL_FORCEINLINE bool are_near(std::uint64_t word) const {
    bool is_held = false;
    REDUCEX_IMPL_UNROLL
    for (const Cluster& cluster : clusters)
      is_held |= megabyte_of(word) - cluster.first <= cluster.span;
    return is_held;
  }

  /// The word, or if it is a pointer, what stands for it. A place within the heap or the stack is
  /// not the same in every run, so all pointers into regions count as one.
  REDUCEX_IMPL_FORCEINLINE std::uint64_t portable(std::uint64_t word) const {
    if (!are_near(word)) return word;
    if (const Target* target = find(word, 0, allocations))
      return target->name + (word - target->addresses.first);
    const Target* const region = find(word, allocations, count);
    return region != nullptr ? region->name : word;
  }

 private:
  REDUCEX_IMPL_FORCEINLINE const Target* find(std::uint64_t word, unsigned low,
                                              unsigned high) const {
    while (high - low > 1) {
      const unsigned middle = (low + high) / 2;
      (all[middle].addresses.first <= word ? low : high) = middle;
    }
    return low < high && all[low].addresses.hold(word) ? all + low : nullptr;
  }
};

}  // namespace ReduceX::Trace
