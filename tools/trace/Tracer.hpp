#pragma once

#include <cstdio>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "Allocations.hpp"
#include "Settings.hpp"

namespace ReduceX::Trace {

/// Turns Kokkos's events into the steps of a log. What happens within a kernel or a copy is part of
/// it, as Kokkos's own inner kernels depend on the number of threads.
class Tracer {
 public:
  /// The caller holds the lock on the Tracer. This lets go of it while it waits for all kernels.
  using Fence = std::function<void()>;

  /// Opens the log. This and all other members throw std::runtime_error.
  Tracer(Settings settings, std::uint64_t interface_version, Fence fence);

  void allocate(const std::string& space, const char* label, const void* start, std::size_t size);
  void deallocate(const void* start);

  /// Returns what `end_kernel` takes. `frame` is the address of the callback's stack frame.
  std::uint64_t begin_kernel(Kind kind, const char* label, bool is_on_gpu, const void* frame);
  void end_kernel(std::uint64_t id);
  void begin_copy(const void* to, const void* from);
  void end_copy();

  /// What ReduceX says of the open kernel, or of a View: see its kokkos/Tools.hpp.
  void note(const std::string& event);

  void push_region(const char* name);
  void pop_region();
  void finalize();

  /// Leaves the log without its last line, which shows that it is cut off.
  void abandon() { m_log.reset(); }
  bool has_ended() const { return !m_log; }

 private:
  struct Kernel {
    Step step;
    std::uint64_t id;
    std::thread::id thread;
    const void* frame;
  };
  struct Copy {
    const void *to, *from;
  };

  Step new_step(Kind kind, const std::string& label);
  /// Whether a copy, a free or the end is looked at.
  bool looks_between_kernels() const;
  /// Other threads may allocate and free during the fence, so `choose` comes after it.
  void look(Step& step, const std::function<std::vector<Allocation*>()>& choose);
  void write(const std::string& line);
  void write(Step& step);
  void end(bool looks);

  Settings m_settings;
  Fence m_fence;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_log;
  Allocations m_allocations;

  std::optional<Kernel> m_kernel;
  std::optional<Copy> m_copy;
  std::uint64_t m_last_id = 0, m_number = 0;
  std::map<std::pair<Kind, std::string>, std::uint64_t> m_calls;
  std::vector<std::string> m_regions, m_newly_unread, m_newly_unrounded;
  std::set<std::string> m_unread, m_unrounded;
  bool m_has_gap = false;
};

}  // namespace ReduceX::Trace
