#pragma once

#include <ReduceX/tuning/Hints.hpp>

namespace ReduceX {

/// Whose kernel ran.
enum class Engine {
  none,   ///< Nothing has run on this thread.
  host,   ///< ReduceX's host engine.
  gpu,    ///< ReduceX's GPU engine.
  kokkos  ///< Kokkos's own kernel: a TeamPolicy, or a space with no engine.
};

/// What a kernel really used. The host engine sets only `grid`, to its number of chunks, and
/// Kokkos's kernel sets only `engine`.
struct Launch {
  Engine engine = Engine::none;
  std::int64_t grid = 0;
  int block = 0;
  int blocks_per_multiprocessor = 0;  ///< How many would fit: the B of `Occupancy`.
  Finish finish = Finish::host;
  Fence fence = Fence::block;
  /// `automatic` if no result went from a GPU to the host.
  ResultMemory result_memory = ResultMemory::automatic;
  Wait wait = Wait::stream;
  bool asynchronous = false;  ///< The call returned without waiting.
  bool trial = false;         ///< Autotuning has not settled, and timed this call.
};

namespace Impl {
inline thread_local Launch last_reduction, last_loop;
inline void record_launch(Kind kind, const Launch& launch) {
  (kind == Kind::loop ? last_loop : last_reduction) = launch;
}
}  // namespace Impl

/// What the calling thread's last ReduceX reduction used.
inline Launch last_launch() { return Impl::last_reduction; }

/// The same for its last `parallel_for` over a tuned policy.
inline Launch last_loop_launch() { return Impl::last_loop; }

}  // namespace ReduceX
