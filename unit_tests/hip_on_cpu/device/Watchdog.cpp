#include "Watchdog.hpp"

#include <atomic>
#include <ctime>
#include <mutex>
#include <set>
#include <thread>

#include "Settings.hpp"

namespace HipOnCpu {

namespace {

/// It has its own thread, since a lane that loops over plain memory never gives up its turn.
struct Watch {
  std::mutex mutex;
  std::multiset<const char*> kernels;
  std::atomic<bool> progress = false;
  std::thread thread{[this] { serve(); }};

  [[noreturn]] void serve() {
    for (std::clock_t since = std::clock();;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      const std::lock_guard lock(mutex);
      if (progress.exchange(false) || kernels.empty()) since = std::clock();
      if (std::clock() - since > std::clock_t{settings().patience} * CLOCKS_PER_SEC &&
          !kernels.empty()) {
        report("deadlock: no block has ended in " + std::to_string(settings().patience) +
                   " s of CPU time (HIP_ON_CPU_PATIENCE)",
               *kernels.begin());
      }
    }
  }
};

Watch& watch() {
  static Watch& only = *new Watch;  // Never destroyed: static destructors launch kernels.
  return only;
}

}  // namespace

Watchdog::Watchdog(const char* kernel) : m_kernel(kernel) {
  const std::lock_guard lock(watch().mutex);
  watch().kernels.insert(kernel);
}

Watchdog::~Watchdog() {
  const std::lock_guard lock(watch().mutex);
  watch().kernels.erase(watch().kernels.find(m_kernel));
}

void Watchdog::block_ended() { watch().progress.store(true, std::memory_order_relaxed); }

}  // namespace HipOnCpu
