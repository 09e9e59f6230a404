#pragma once

namespace ReduceX::Impl::Host {

using ChunkFunction = void (*)(const void* job, int chunk);

/// Calls `function(job, chunk)` for each chunk on the threads of `space`, and waits. Compiled in
/// the library for each host space.
template <class Space>
void run_chunks(const Space& space, int chunks, bool dynamic, ChunkFunction function,
                const void* job);

}  // namespace ReduceX::Impl::Host
