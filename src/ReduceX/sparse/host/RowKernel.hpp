#pragma once

#include <ReduceX/engine/host/InstructionSet.hpp>
#include <ReduceX/sparse/Problem.hpp>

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
