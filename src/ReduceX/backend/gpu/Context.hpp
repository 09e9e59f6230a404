#pragma once

#include <ReduceX/backend/gpu/Workspace.hpp>
#include <ReduceX/tuning/TuningStore.hpp>
#include <atomic>
#include <deque>
#include <map>
#include <tuple>

namespace ReduceX::Impl::Gpu {

/// All that is kept for one device: answers about kernels, and a pool of workspaces. Thread-safe.
class Context {
 public:
  /// `last_stamp` is where workspaces start to count launches.
  explicit Context(std::unique_ptr<Runtime> runtime, std::uint32_t last_stamp = 0);
  ~Context() { close(); }

  Runtime& runtime() { return *m_runtime; }
  const DeviceProperties& properties() const { return m_properties; }

  KernelProperties kernel_properties(Kernel kernel);
  int blocks_per_multiprocessor(Kernel kernel, int block_size, std::size_t shared);

  /// A workspace that no other caller has, and that work put into `stream` may use.
  std::unique_ptr<Workspace> lease(Stream stream);
  void give_back(std::unique_ptr<Workspace> workspace);

  /// Marks this point in `stream`, for `time_later`.
  Event mark_time(Stream stream);
  /// Reports a trial's time in some later `report_ended_trials`. Neither of them waits.
  void time_later(Trial trial, Event start, Event stop);
  void report_ended_trials();

  /// Frees the pool, and from now on whatever is given back.
  void close();

 private:
  struct PendingTrial {
    Trial trial;
    Event start;
    Event stop;
  };

  void drop_first_trial();

  std::unique_ptr<Runtime> m_runtime;
  DeviceProperties m_properties;
  std::uint32_t m_last_stamp;

  std::mutex m_mutex;
  std::map<Kernel, KernelProperties> m_kernels;
  std::map<std::tuple<Kernel, int, std::size_t>, int> m_occupancies;
  std::vector<std::unique_ptr<Workspace>> m_pool;
  std::deque<PendingTrial> m_trials;
  std::atomic<bool> m_has_trials = false;  ///< Spares most calls the lock.
  bool m_closed = false;
};

}  // namespace ReduceX::Impl::Gpu
