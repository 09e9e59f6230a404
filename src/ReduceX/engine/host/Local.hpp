#pragma once

#include <ReduceX/engine/host/Scratch.hpp>
#include <new>

namespace ReduceX::Impl::Host {

/// A thread's variable: on its stack, where the compiler can keep it in registers, unless it is too
/// large for a stack. Then it is in `room`, which has `room_bytes`.
template <class T, bool OnStack = sizeof(T) <= std::size_t{96} * 1024>
struct Local {
  static constexpr std::size_t room_bytes = 0;
  T value;
  // NOLINTNEXTLINE(*-member-init)
  __attribute__((always_inline)) explicit Local(std::byte* /*room*/) {}
};

template <class T>
struct Local<T, false> {
  static constexpr std::size_t room_bytes = round_up(sizeof(T), slot_alignment);
  T& value;
  explicit Local(std::byte* room) : value(*new (room) T) {}
};

}  // namespace ReduceX::Impl::Host
