#pragma once

#include <ReduceX/tuning/Occupancy.hpp>
#include <array>
#include <optional>
#include <string>
#include <type_traits>

namespace ReduceX {

/// A hint: threads per block.
struct BlockSize {
  int threads;
};

/// A hint: how the blocks' partial results become one.
enum class Finish {
  last_block,          ///< The last block to end joins them, in a fixed order.
  host,                ///< The host joins them, as a binary tree.
  atomic_device_init,  ///< Each block does an atomic on one of several replicas.
  atomic_host_init     ///< The same, as each call leaves the replicas ready for the next.
};

/// A hint: how a block makes its partial result visible to the last one.
enum class Fence {
  device,  ///< With a device-scope fence.
  block    ///< With none of its own: each word carries the call's number, or a count of arrivals.
};

/// A hint: how a result reaches the host.
enum class ResultMemory {
  automatic,    ///< `unified` on a device that has it, else `pinned`.
  pinned,       ///< The kernel writes to host memory.
  device_copy,  ///< The kernel writes to device memory, and a copy follows.
  unified       ///< The host reads device memory in place. Integrated devices only.
};

/// A hint: how the host waits for a result.
enum class Wait {
  stream,  ///< Until the instance's stream is idle.
  poll,    ///< Until the result arrives. The functor's other writes may not be visible yet.
  visible  ///< Until the result arrives, and with it all that the kernel has written.
};

/// A hint: learn the best hints for this kernel's label while the program runs.
struct Autotune {};

/// The kinds of kernel that have defaults of their own.
enum class Kind {
  scalar,    ///< One number: a plain sum, or Sum, Min, Max and the like.
  location,  ///< MinLoc, MaxLoc or MinMaxLoc.
  several,   ///< Several ordinary results in one call.
  custom,    ///< Any other ordinary reducer, and arrays.
  exact,     ///< Any reduction with an ExactSum.
  loop,      ///< parallel_for.
  scan       ///< An exact scan.
};

/// The enumerator's name.
const char* name(Finish value);
const char* name(Fence value);
const char* name(ResultMemory value);
const char* name(Wait value);
const char* name(Kind value);

/// A set of hints. One that is absent is left to the next source of defaults.
struct Hints {
  std::optional<Occupancy> occupancy;
  std::optional<int> block_size;
  std::optional<Finish> finish;
  std::optional<Fence> fence;
  std::optional<ResultMemory> result_memory;
  std::optional<Wait> wait;
  bool autotune = false;

  /// Each replaces the hint of its kind, or throws std::invalid_argument.
  void set(const Occupancy& hint) { occupancy = hint; }
  void set(BlockSize hint);
  void set(Finish hint) { name(hint), finish = hint; }
  void set(Fence hint) { name(hint), fence = hint; }
  void set(ResultMemory hint) { name(hint), result_memory = hint; }
  void set(Wait hint) { name(hint), wait = hint; }
  void set(Autotune /*hint*/) { autotune = true; }
  /// Sets every hint that `hints` has.
  void set(const Hints& hints);
};

namespace Impl {

inline constexpr int kind_count = static_cast<int>(Kind::scan) + 1;

constexpr bool is_reduction(Kind kind) { return kind != Kind::loop && kind != Kind::scan; }

constexpr bool is_atomic(Finish finish) {
  return finish == Finish::atomic_device_init || finish == Finish::atomic_host_init;
}

template <class T, class = void>
inline constexpr bool is_hint = false;
template <class T>
inline constexpr bool is_hint<T, decltype(Hints{}.set(std::declval<const T&>()))> = true;

template <class... Each>
void set_hints(Hints& hints, const Each&... each) {
  static_assert((is_hint<Each> && ...),
                "ReduceX: a hint is an Occupancy, BlockSize, Finish, Fence, ResultMemory, Wait, "
                "Autotune or Hints");
  if constexpr ((is_hint<Each> && ...)) (hints.set(each), ...);
}

/// The names of an enumeration's values, in order. Files use them, so they never change.
constexpr auto names(Finish /*type*/) {
  return std::array{"last_block", "host", "atomic_device_init", "atomic_host_init"};
}
constexpr auto names(Fence /*type*/) { return std::array{"device", "block"}; }
constexpr auto names(ResultMemory /*type*/) {
  return std::array{"automatic", "pinned", "device_copy", "unified"};
}
constexpr auto names(Wait /*type*/) { return std::array{"stream", "poll", "visible"}; }
constexpr auto names(Kind /*type*/) {
  return std::array{"scalar", "location", "several", "custom", "exact", "loop", "scan"};
}

template <class Names>
std::string comma_separated(const Names& names) {
  std::string list;
  for (const auto& each : names) list += (list.empty() ? "" : ", ") + std::string(each);
  return list;
}

}  // namespace Impl
}  // namespace ReduceX
