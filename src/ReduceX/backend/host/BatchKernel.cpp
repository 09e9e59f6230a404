// CMake compiles this file once for each instruction set.

#include <ReduceX/backend/host/vector/Products.hpp>
#include <ReduceX/backend/host/vector/Terms.hpp>

namespace ReduceX::Impl::Host {

template <>
const BatchKernels& compiled_kernels<BatchKernels, InstructionSet::REDUCEX_IMPL_VARIANT>() {
  static constexpr BatchKernels kernels = {{sum_batch<float>, sum_products<float>},
                                           {sum_batch<double>, sum_products<double>}};
  return kernels;
}

}  // namespace ReduceX::Impl::Host
