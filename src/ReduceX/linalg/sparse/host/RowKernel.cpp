// CMake compiles this file once for each instruction set.

#include <ReduceX/algorithm/segmented/host/vector/InLanes.hpp>
#include <ReduceX/linalg/sparse/host/Multiply.hpp>

namespace ReduceX::Impl::Host {
namespace {

template <class T>
std::size_t multiply_rows(const Sparse::Problem<T>& given, std::uint64_t first, std::size_t count,
                          std::uint64_t* left) {
  const Sparse::Problem<T> problem = given;  // No store to y can change a copy.
  const auto with = [&](auto column) REDUCEX_IMPL_INLINED {
    return settle_in_lanes(
        problem, first, count, left, [&](Estimates& sums, const auto& gather) REDUCEX_IMPL_INLINED {
          const auto value = [&](std::uint64_t entry) { return problem.values[entry]; };
          const auto x = [&](std::uint64_t entry) {
            return problem.x_at(problem.column_of.template at<decltype(column)>(entry));
          };
          sums.add_product<T>(gather(value), gather(x));
        });
  };
  return problem.column_of.wide ? with(std::uint64_t{}) : with(std::uint32_t{});
}

}  // namespace

template <>
const RowKernels& compiled_kernels<RowKernels, InstructionSet::REDUCEX_IMPL_VARIANT>() {
  static constexpr RowKernels kernels = {multiply_rows<float>, multiply_rows<double>};
  return kernels;
}

}  // namespace ReduceX::Impl::Host
