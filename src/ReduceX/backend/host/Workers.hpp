#pragma once

#include <cstdint>
#include <functional>

namespace ReduceX::Impl::Host {

using ChunkWork = std::function<void(std::uint64_t chunk)>;

/// Calls `work` for each chunk on the threads of a host space, and waits. Compiled in the library.
template <class Space>
void run_chunks(const Space& space, std::uint64_t chunks, const ChunkWork& work,
                bool dynamic = false);

/// The threads of a space, for code that does not know its type. Each takes one of the `chunks`.
struct Workers {
  std::uint64_t chunks;
  std::function<void(const ChunkWork&)> run;

  template <class Space>
  static Workers of(const Space& space) {
    const auto count = static_cast<std::uint64_t>(space.concurrency());
    return {count, [&space, count](const ChunkWork& work) { run_chunks(space, count, work); }};
  }
};

}  // namespace ReduceX::Impl::Host
