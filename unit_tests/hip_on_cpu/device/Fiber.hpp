#pragma once

namespace HipOnCpu {

/// A stack, and where on it the code was left. A fiber that was never started can still be left,
/// and then stands for the thread's own stack.
class Fiber {
 public:
  /// Makes the next switch to this fiber call `main`, which must not return.
  void start(void (*main)());

  void switch_to(const Fiber& other) { switch_stack(&m_left_at, other.m_left_at); }

  bool holds(const char* address) const { return address >= m_bottom && address < m_top; }

 private:
  static void switch_stack(void** from, void* to);

  char *m_bottom = nullptr, *m_top = nullptr;
  void* m_left_at = nullptr;
};

}  // namespace HipOnCpu
