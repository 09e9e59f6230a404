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
};
using Estimates = Estimate<VectorArithmetic>;

/// Adds a term of each lane, which `read(lane)` gives.
template <class Fixed, class Read, std::size_t... Lane>
REDUCEX_IMPL_FORCEINLINE void add(Estimates& sums, const Read& read,
                                  std::index_sequence<Lane...> /*lanes*/) {
  const typename Fixed::Value terms[] = {read(Lane)...};
  if constexpr (Fixed::of_products) {
    const Doubles a{terms[Lane].a...}, b{terms[Lane].b...};
    sums.add(a * b);
    if constexpr (std::is_same_v<typename Fixed::Scalar, double>) {
      sums.correct(fused_subtract(a, b, a * b));
      sums.lost += is_tiny_product(a, b) ? Doubles{} + tiny_product : Doubles{};
    }
  } else {
    sums.add(Doubles{terms[Lane]...});
  }
}

template <class Problem>
REDUCEX_IMPL_FORCEINLINE Estimates estimate(const Problem& problem,
                                            const std::uint64_t (&begin)[lanes],
                                            const std::uint64_t (&length)[lanes]) {
  using Fixed = typename Problem::Fixed;
  std::uint64_t shortest = length[0], longest = 0;
  for (const std::uint64_t each : length)
    shortest = each < shortest ? each : shortest, longest = larger(each, longest);
  Estimates sums{};
  std::uint64_t k = 0;
  const auto term = [&](std::size_t lane)
                        REDUCEX_IMPL_INLINED { return problem.term(begin[lane] + k); };
  const auto term_or_zero = [&](std::size_t lane) REDUCEX_IMPL_INLINED {
    return k < length[lane] ? term(lane) : typename Fixed::Value{};
  };
  for (; k < shortest; ++k) add<Fixed>(sums, term, EachLane{});
  for (; k < longest; ++k) add<Fixed>(sums, term_or_zero, EachLane{});
  return sums;
}

}  // namespace
}  // namespace ReduceX::Impl::Host

template <ReduceX::Impl::Host::InstructionSet Set, class Problem>
std::size_t ReduceX::Impl::Segmented::settle_in_lanes(const Problem& given, std::uint64_t first,
                                                      std::size_t count, std::uint64_t* left) {
  using Host::lanes;
  const Problem problem = given;  // No store of a sum can change a copy.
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
    const Host::Estimates sums = Host::estimate(problem, begin, length);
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
