#pragma once

namespace HipOnCpu {

/// One lives for each running kernel. If kernels run and no block of any ends, a deadlock is
/// reported. That is decided by CPU time, so a busy machine does not cause it.
class Watchdog {
 public:
  explicit Watchdog(const char* kernel);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  static void block_ended();

 private:
  const char* m_kernel;
};

}  // namespace HipOnCpu
