#pragma once

// Estimates a segment in each lane of a vector. This is for files that CMake compiles once for each
// instruction set, so whatever it calls from elsewhere is always inlined.

#include <ReduceX/algorithm/segmented/host/Job.hpp>
#include <ReduceX/backend/host/vector/Simd.hpp>

namespace ReduceX::Impl::Host {
namespace {

struct VectorArithmetic {
  using Value = Doubles;
  static Doubles magnitude(Doubles a) { return Host::magnitude(a); }
  static Doubles fused_subtract(Doubles a, Doubles b, Doubles c) {
    return Host::fused_subtract(a, b, c);
  }
};
using Estimates = Estimate<VectorArithmetic>;

template <class Add, std::size_t... Lane>
Estimates estimate(const std::uint64_t (&begin)[lanes], const std::uint64_t (&length)[lanes],
                   const Add& add, std::index_sequence<Lane...> /*lanes*/) {
  std::uint64_t shortest = length[0];
  std::uint64_t longest = length[0];
  for (const std::uint64_t each : length) {
    shortest = each < shortest ? each : shortest;
    longest = each > longest ? each : longest;
  }
  Estimates sums{};
  for (std::uint64_t k = 0; k < shortest; ++k)
    add(sums,
        [&](const auto& read) REDUCEX_IMPL_INLINED { return Doubles{read(begin[Lane] + k)...}; });
  for (std::uint64_t k = shortest; k < longest; ++k) {
    add(sums, [&](const auto& read) REDUCEX_IMPL_INLINED {
      return Doubles{(k < length[Lane] ? read(begin[Lane] + k) : 0)...};
    });
  }
  return sums;
}

template <class Problem, class Add>
std::size_t settle_with(const Problem& problem, std::uint64_t first, std::size_t count,
                        std::uint64_t* left, const Add& add) {
  const auto segments = problem.segments();
  std::size_t left_count = 0;
  for (const std::uint64_t end = first + count; first < end; first += lanes) {
    std::uint64_t begin[lanes] = {};
    std::uint64_t length[lanes] = {};
    bool too_long[lanes] = {};
    const std::size_t used = end - first < lanes ? end - first : lanes;
    for (std::size_t lane = 0; lane < used; ++lane) {
      begin[lane] = segments.offsets[first + lane];
      const std::uint64_t terms = segments.length(first + lane);
      too_long[lane] = terms > Segmented::longest_in_lane;
      length[lane] = too_long[lane] ? 0 : terms;
    }
    const Estimates sums = estimate(begin, length, add, EachLane{});
    for (std::size_t lane = 0; lane < used; ++lane) {
      typename Problem::Fixed::Scalar sum;
      if (!too_long[lane] &&
          try_round(Estimate<>{sums.sum[lane], sums.correction[lane], sums.lost[lane]}, sum)) {
        problem.store(first + lane, sum);
      } else {
        left[left_count++] = first + lane;
      }
    }
  }
  return left_count;
}

}  // namespace
}  // namespace ReduceX::Impl::Host

template <ReduceX::Impl::Host::InstructionSet Set, class Problem>
std::size_t ReduceX::Impl::Segmented::settle_in_lanes(const Problem& given, std::uint64_t first,
                                                      std::size_t count, std::uint64_t* left) {
  const Problem problem = given;  // No store of a sum can change a copy.
  return problem.in_lanes(
      [&](const auto& add) { return Host::settle_with(problem, first, count, left, add); });
}
