#pragma once

#include <cstddef>
#include <cstdint>

namespace Testing {

/// The fingerprint of `count` elements of `size` bytes, with keys from `first`, as
/// docs/file-formats.md defines it. It is worked out in big numbers, and shares no code with the
/// library.
std::uint64_t defined_fingerprint(const void* elements, std::size_t count, std::size_t size,
                                  std::uint64_t first = 0);

}  // namespace Testing
