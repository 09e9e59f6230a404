#pragma once

#include "Spaces.hpp"

namespace Testing {

template <class Space>
using Member = typename Kokkos::TeamPolicy<Space>::member_type;

/// Team sizes and vector lengths.
template <class Space>
std::vector<std::pair<int, int>> team_shapes() {
  if (is_gpu<Space>) return {{1, 1}, {33, 1}, {256, 1}, {1, 32}, {5, 4}, {8, 32}};
#ifdef KOKKOS_ENABLE_SYCL
  // Kokkos's own team reductions go wrong on a CPU device with lanes, or part of a sub-group.
  if (!ReduceX::SpaceTraits<Space>::has_engine) return {{8, 1}, {16, 1}};
#endif
  return {{1, 1}, {std::min(2, Space().concurrency()), 4}};
}

}  // namespace Testing
