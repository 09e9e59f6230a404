#pragma once

#include <ReduceX/algorithm/segmented/Problems.hpp>
#include <ReduceX/backend/host/Processor.hpp>

namespace ReduceX::Impl::Host {

struct ArrayKernels {
  /// `HostWork::settle`, under DefaultArithmetic.
  template <class T>
  using Kernel = std::size_t (*)(const Segmented::ArrayProblem<T>&, std::uint64_t first,
                                 std::size_t count, std::uint64_t* left);
  Kernel<float> floats;
  Kernel<double> doubles;
};
REDUCEX_IMPL_DECLARE_VARIANTS(ArrayKernels);

}  // namespace ReduceX::Impl::Host
