#pragma once

// The GPU vendor's own library, and the device's limits. Without a GPU there is none of this.

#include <optional>

#include "Timing.hpp"

namespace Perf {

/// CUB's or rocPRIM's sums of `size` terms on the default device, each into pinned memory and
/// followed by a stream wait. The first is the plain one.
template <class T>
std::vector<Contender> vendor_sums(const T* terms, std::size_t size, T expected, double allowance);

/// An empty kernel and a stream wait.
std::optional<Contender> empty_launch();

std::string driver_version();

}  // namespace Perf
