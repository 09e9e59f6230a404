#pragma once

#include <ReduceX/backend/host/Processor.hpp>
#include <ReduceX/backend/host/Workers.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>
#include <functional>

namespace ReduceX::Impl::Host {

struct RowKernels {
  /// A longer row is summed faster by itself, in batches.
  static constexpr std::uint64_t longest_row = 256;

  /// Stores those of `count` rows that an estimate settles. Lists the rest in `left`, and returns
  /// their number.
  template <class T>
  using Kernel = std::size_t (*)(const Sparse::Problem<T>&, std::uint64_t first, std::size_t count,
                                 std::uint64_t* left);
  Kernel<float> floats;
  Kernel<double> doubles;
};
REDUCEX_IMPL_DECLARE_VARIANTS(RowKernels);

}  // namespace ReduceX::Impl::Host

namespace ReduceX::Impl::Sparse {

/// Calls `function(job, chunk)` for each of some fixed number of chunks, in parallel.
using RunChunks = std::function<void(Host::ChunkFunction function, const void* job)>;

template <class T>
void multiply_on_host(const Problem<T>& problem, int chunks, const RunChunks& run,
                      Host::InstructionSet set = Host::best_instruction_set());

}  // namespace ReduceX::Impl::Sparse
