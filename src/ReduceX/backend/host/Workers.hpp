#pragma once

#include <string>

namespace ReduceX::Impl::Host {

using ChunkFunction = void (*)(const void* job, int chunk);

/// Calls `function(job, chunk)` for each chunk on the threads of `space`, and waits. Kokkos Tools
/// sees one reduction named `label`. Compiled in the library for each host space.
template <class Space>
void run_chunks(const std::string& label, const Space& space, int chunks, bool dynamic,
                ChunkFunction function, const void* job);

}  // namespace ReduceX::Impl::Host
