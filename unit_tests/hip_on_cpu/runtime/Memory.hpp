#pragma once

// What a test can learn about the emulated device's memory.

#include <cstddef>
#include <span>
#include <vector>

namespace HipOnCpu {

/// All are the host's memory here. On an APU, the host reads fine-grained device memory in place.
enum class MemoryKind { device, fine_grained, pinned, incoherent, managed };

std::vector<std::span<const char>> allocations_of(MemoryKind kind, int device = 0);

/// How many copies the program has asked for.
std::size_t copy_count();

}  // namespace HipOnCpu
