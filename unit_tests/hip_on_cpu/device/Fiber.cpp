#include "Fiber.hpp"

#include <sys/mman.h>

#include <atomic>

#include "Settings.hpp"

namespace HipOnCpu {

// swapcontext makes a system call, which would cost more than all the rest.
[[gnu::naked]] void Fiber::switch_stack(void** /*from*/, void* /*to*/) {
  asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
      "mov %rsp, (%rdi); mov %rsi, %rsp\n"
      "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}

void Fiber::start(void (*main)()) {
  if (!m_top) {
    constexpr std::size_t page = 4096, bytes = 64 * page;
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, page, PROT_NONE) != 0)
      report("there is no memory for a lane's stack");
    // Staggered, or all stacks would compete for the same cache sets.
    static std::atomic<std::size_t> count = 0;
    m_bottom = static_cast<char*>(memory);
    m_top = m_bottom + bytes - count++ * 320 % (8 * page);
  }
  // As switch_stack would leave it: six registers, and `main` to return to.
  void** top = reinterpret_cast<void**>(m_top);
  top[-2] = reinterpret_cast<void*>(main);
  m_left_at = static_cast<void*>(top - 8);
}

}  // namespace HipOnCpu
