#pragma once

#include <cstddef>
#include <vector>

namespace ReduceX::Impl::Host {

/// Keeps threads' slots apart, also on processors that fetch cache lines in pairs.
inline constexpr std::size_t slot_alignment = 128;

constexpr std::size_t round_up(std::size_t bytes, std::size_t multiple) {
  return (bytes + multiple - 1) / multiple * multiple;
}

/// Aligned host memory for the length of one call, leased from a pool that Kokkos::finalize
/// empties.
class Scratch {
 public:
  struct alignas(slot_alignment) Line {
    std::byte bytes[slot_alignment];
  };

  explicit Scratch(std::size_t bytes);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::byte* data() { return reinterpret_cast<std::byte*>(m_lines.data()); }

  /// The bytes in buffers that are not leased.
  static std::size_t pooled_bytes();

 private:
  std::vector<Line> m_lines;
};

}  // namespace ReduceX::Impl::Host
