#pragma once

#include <ReduceX/Meta.hpp>
#include <new>
#include <vector>

namespace ReduceX::Impl::Host {

/// Keeps threads' slots apart, also on processors that fetch cache lines in pairs.
inline constexpr std::size_t slot_alignment = 128;

/// Aligned host memory for the length of one call, from a pool that Kokkos::finalize empties.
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

 private:
  std::vector<Line> m_lines;
};

/// A thread's variable: on its stack, where the compiler can keep it in registers, unless it is too
/// large for a stack. Then it is in `room`, which has `room_bytes`.
template <class T, bool OnStack = sizeof(T) <= std::size_t{96} * 1024>
struct Local {
  static constexpr std::size_t room_bytes = 0;
  T value;
  // NOLINTNEXTLINE(*-member-init)
  REDUCEX_IMPL_INLINED explicit Local(std::byte* /*room*/) {}
};

template <class T>
struct Local<T, false> {
  static constexpr std::size_t room_bytes = round_up(sizeof(T), slot_alignment);
  T& value;
  explicit Local(std::byte* room) : value(*new (room) T) {}
};

}  // namespace ReduceX::Impl::Host
