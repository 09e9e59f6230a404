#pragma once

#include "Spaces.hpp"

namespace Testing {

/// A new stream on a GPU, and elsewhere the default instance.
template <class Space>
Space new_instance() {
#ifdef REDUCEX_IMPL_HAS_GPU
  if constexpr (is_gpu<Space>)
    return Kokkos::Experimental::partition_space(Space(), std::vector{1})[0];
#endif
  return Space();
}

struct Indices {
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += i; }
  static double expected(int count) { return 0.5 * count * (count - 1); }
};

template <class Space>
void check_both_sums(const Space& space, int count, ReduceX::Wait wait = ReduceX::Wait::stream) {
  using namespace ReduceX;
  const auto policy = tune(Kokkos::RangePolicy<Space>(space, 0, count), wait);
  double exact = -1;
  double ordinary = -1;
  ReduceX::parallel_reduce(policy, Indices{}, ExactSum<double>(exact));
  ReduceX::parallel_reduce(policy, Indices{}, ordinary);
  EXPECT_EQ(std::pair(exact, ordinary),
            std::pair(Indices::expected(count), Indices::expected(count)));
}

}  // namespace Testing
