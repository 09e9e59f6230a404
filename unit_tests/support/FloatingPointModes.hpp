#pragma once

#include <cfenv>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace Testing {

/// Sets this thread's rounding mode, and flush-to-zero where we know how, until it is destroyed.
class FloatingPointMode {
 public:
  FloatingPointMode(int rounding, [[maybe_unused]] bool flush_to_zero) {
    std::fegetenv(&m_saved);
    std::fesetround(rounding);
#if defined(__x86_64__)
    if (flush_to_zero) _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
  }
  FloatingPointMode(const FloatingPointMode&) = delete;
  FloatingPointMode& operator=(const FloatingPointMode&) = delete;
  ~FloatingPointMode() { std::fesetenv(&m_saved); }

 private:
  std::fenv_t m_saved{};
};

}  // namespace Testing
