// Estimates a row in each lane of a vector. CMake compiles this file once for each instruction set,
// so whatever it calls from elsewhere is always inlined.

#include <ReduceX/backend/host/vector/Simd.hpp>
#include <ReduceX/linalg/sparse/host/Multiply.hpp>
#include <ReduceX/number/Estimate.hpp>

namespace ReduceX::Impl::Host {
namespace {

struct VectorArithmetic {
  using Value = Doubles;
  static Doubles magnitude(Doubles a) { return same_bits<Doubles>(same_bits<Words>(a) << 1 >> 1); }
  static Doubles fused_subtract(Doubles a, Doubles b, Doubles c) {
    return Host::fused_subtract(a, b, c);
  }
};

template <class Column, class T, std::size_t... Lane>
Sparse::Estimate<VectorArithmetic> estimate(const Sparse::Problem<T>& problem,
                                            const std::uint64_t (&begin)[lanes],
                                            const std::uint64_t (&length)[lanes],
                                            std::index_sequence<Lane...> /*lanes*/) {
  std::uint64_t shortest = length[0];
  std::uint64_t longest = length[0];
  for (const std::uint64_t each : length) {
    shortest = each < shortest ? each : shortest;
    longest = each > longest ? each : longest;
  }
  const auto x = [&](std::uint64_t entry) {
    return problem.x_at(problem.column_of.template at<Column>(entry));
  };
  Sparse::Estimate<VectorArithmetic> rows{};
  for (std::uint64_t k = 0; k < shortest; ++k) {
    rows.add_product<T>(Doubles{problem.values[begin[Lane] + k]...},
                        Doubles{x(begin[Lane] + k)...});
  }
  for (std::uint64_t k = shortest; k < longest; ++k) {
    rows.add_product<T>(Doubles{(k < length[Lane] ? problem.values[begin[Lane] + k] : 0)...},
                        Doubles{(k < length[Lane] ? x(begin[Lane] + k) : 0)...});
  }
  return rows;
}

template <class T>
std::size_t multiply_rows(const Sparse::Problem<T>& given, std::uint64_t first, std::size_t count,
                          std::uint64_t* left) {
  const Sparse::Problem<T> problem = given;  // No store to y can change a copy.
  std::size_t left_count = 0;
  for (const std::uint64_t end = first + count; first < end; first += lanes) {
    std::uint64_t begin[lanes] = {};
    std::uint64_t length[lanes] = {};
    bool too_long[lanes] = {};
    const std::size_t used = end - first < lanes ? end - first : lanes;
    for (std::size_t lane = 0; lane < used; ++lane) {
      begin[lane] = problem.offsets[first + lane];
      const std::uint64_t entries = problem.offsets[first + lane + 1] - begin[lane];
      too_long[lane] = entries > RowKernels::longest_row;
      length[lane] = too_long[lane] ? 0 : entries;
    }
    const auto rows = problem.column_of.wide
                          ? estimate<std::uint64_t>(problem, begin, length, EachLane{})
                          : estimate<std::uint32_t>(problem, begin, length, EachLane{});
    for (std::size_t lane = 0; lane < used; ++lane) {
      T sum;
      if (!too_long[lane] &&
          Sparse::try_round({rows.sum[lane], rows.correction[lane], rows.lost[lane]}, sum)) {
        problem.store(first + lane, sum);
      } else {
        left[left_count++] = first + lane;
      }
    }
  }
  return left_count;
}

}  // namespace

template <>
const RowKernels& compiled_kernels<RowKernels, InstructionSet::REDUCEX_IMPL_VARIANT>() {
  static constexpr RowKernels kernels = {multiply_rows<float>, multiply_rows<double>};
  return kernels;
}

}  // namespace ReduceX::Impl::Host
