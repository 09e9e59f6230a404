#pragma once

#include "Spaces.hpp"

namespace Testing {

template <class Space>
using Member = typename Kokkos::TeamPolicy<Space>::member_type;

/// Team sizes and vector lengths.
template <class Space>
std::vector<std::pair<int, int>> team_shapes() {
  if (is_gpu<Space>) return {{1, 1}, {33, 1}, {256, 1}, {1, 32}, {5, 4}, {8, 32}};
  return {{1, 1}, {std::min(2, Space().concurrency()), 4}};
}

}  // namespace Testing
