#pragma once

#include <ReduceX/number/ThreadSum.hpp>
#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace ReduceX::Impl::Host {

/// Rounds to nearest, keeps subnormals and traps nothing on this thread, while it lives.
class DefaultArithmetic {
 public:
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;

#ifdef __x86_64__
  // This register is all that floats and doubles obey, and Intel's fesetenv leaves some of it.
  // Writing it takes as long as a short sum, so that is done only where it matters.
  DefaultArithmetic() {
    const unsigned wanted = _MM_MASK_MASK | (m_saved & _MM_EXCEPT_MASK);
    if (wanted != m_saved) _mm_setcsr(wanted);
  }
  ~DefaultArithmetic() {
    if (((_mm_getcsr() ^ m_saved) & ~unsigned{_MM_EXCEPT_INEXACT}) != 0) _mm_setcsr(m_saved);
  }

 private:
  unsigned m_saved = _mm_getcsr();
#else
  DefaultArithmetic() {
    std::fegetenv(&m_saved);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultArithmetic() { std::fesetenv(&m_saved); }

 private:
  std::fenv_t m_saved{};
#endif
};

}  // namespace ReduceX::Impl::Host

namespace ReduceX::Impl {

/// For code that runs on a host or a device.
using OwnArithmetic = std::conditional_t<in_device_code, Nothing, Host::DefaultArithmetic>;

}  // namespace ReduceX::Impl
