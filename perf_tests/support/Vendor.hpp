#pragma once

// The GPU vendor's own library, and the device's limits. Without a GPU there is none of this.

#include <optional>

#include "Timing.hpp"

namespace Perf {

/// CUB's or rocPRIM's sums of `size` terms on the default device, each into pinned memory and
/// followed by a stream wait. The first is the plain one.
template <class T>
std::vector<Contender> vendor_sums(const T* terms, std::size_t size, T expected, double allowance);

/// A call of CUB or rocPRIM on the default instance, which does not wait.
struct VendorCall {
  std::string library;
  std::function<void()> launch;
};

template <class T>
std::optional<VendorCall> vendor_inclusive_sum(const T* terms, T* prefixes, std::size_t size);

template <class T>
std::optional<VendorCall> vendor_segmented_sum(const int* offsets, const T* terms, T* sums,
                                               std::size_t segments);

/// An empty kernel and a stream wait.
std::optional<Contender> empty_launch();

std::string driver_version();

}  // namespace Perf
