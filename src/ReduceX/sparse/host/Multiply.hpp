#pragma once

#include <ReduceX/engine/host/InstructionSet.hpp>
#include <ReduceX/engine/host/Workers.hpp>
#include <ReduceX/sparse/Problem.hpp>
#include <functional>

namespace ReduceX::Impl::Sparse {

/// Calls `function(job, chunk)` for each of some fixed number of chunks, in parallel.
using RunChunks = std::function<void(Host::ChunkFunction function, const void* job)>;

template <class T>
void multiply_on_host(const Problem<T>& problem, int chunks, const RunChunks& run,
                      Host::InstructionSet set = Host::best_instruction_set());

}  // namespace ReduceX::Impl::Sparse
