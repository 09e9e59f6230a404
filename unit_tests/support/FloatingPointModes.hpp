#pragma once

#include <cfenv>
#include <cstdint>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace Testing {

/// Sets this thread's rounding mode while it lives, and flush-to-zero on x86-64 and aarch64.
class FloatingPointMode {
 public:
  FloatingPointMode(int rounding, [[maybe_unused]] bool flush_to_zero) {
    std::fegetenv(&m_saved);
    std::fesetround(rounding);
#if defined(__x86_64__)
    if (flush_to_zero) _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
    if (flush_to_zero) {
      std::uint64_t control = 0;
      asm volatile("mrs %0, fpcr" : "=r"(control));
      // FZ flushes operands and results alike.
      asm volatile("msr fpcr, %0" : : "r"(control | 1U << 24) : "memory");
    }
#endif
  }
  FloatingPointMode(const FloatingPointMode&) = delete;
  FloatingPointMode& operator=(const FloatingPointMode&) = delete;
  ~FloatingPointMode() { std::fesetenv(&m_saved); }

 private:
  std::fenv_t m_saved{};
};

}  // namespace Testing
