#pragma once

#include <ReduceX/algorithm/segmented/host/Job.hpp>
#include <ReduceX/backend/host/Processor.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>

namespace ReduceX::Impl::Host {

struct RowKernels {
  /// `HostWork::settle`, under DefaultArithmetic.
  template <class T>
  using Kernel = std::size_t (*)(const Sparse::Problem<T>&, std::uint64_t first, std::size_t count,
                                 std::uint64_t* left);
  Kernel<float> floats;
  Kernel<double> doubles;
};
REDUCEX_IMPL_DECLARE_VARIANTS(RowKernels);

}  // namespace ReduceX::Impl::Host

namespace ReduceX::Impl::Sparse {

using Segmented::RunChunks;

template <class T>
void multiply_on_host(const Problem<T>& problem, int chunks, const RunChunks& run,
                      Host::InstructionSet set = Host::best_instruction_set());

}  // namespace ReduceX::Impl::Sparse
