// CMake compiles this file once for each instruction set.

#include <ReduceX/algorithm/segmented/host/ArrayKernel.hpp>
#include <ReduceX/algorithm/segmented/host/vector/InLanes.hpp>

namespace ReduceX::Impl::Host {
namespace {

template <class T>
std::size_t settle(const Segmented::ArrayProblem<T>& given, std::uint64_t first, std::size_t count,
                   std::uint64_t* left) {
  const Segmented::ArrayProblem<T> problem = given;  // No store of a sum can change a copy.
  return settle_in_lanes(problem, first, count, left, [&](Estimates& sums, const auto& gather) {
    sums.add(gather([&](std::uint64_t i) { return problem.term(i); }));
  });
}

}  // namespace

template <>
const ArrayKernels& compiled_kernels<ArrayKernels, InstructionSet::REDUCEX_IMPL_VARIANT>() {
  static constexpr ArrayKernels kernels = {settle<float>, settle<double>};
  return kernels;
}

}  // namespace ReduceX::Impl::Host
