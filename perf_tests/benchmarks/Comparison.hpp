#pragma once

#include "support/Data.hpp"
#include "support/Vendor.hpp"

namespace Perf {

/// `contender` should take at most `limit` times as long as `baseline`. With 0, it is only shown.
struct Target {
  std::string contender;
  std::string baseline;
  double limit = 0;
};

/// Registers a benchmark that times its contenders in turns, and reports each one's median and
/// each target's ratio. `make` runs only if the benchmark does.
void compare(const std::string& name, const std::vector<Target>& targets,
             const std::function<std::vector<Contender>()>& make);

template <class Space>
inline constexpr bool is_gpu = ReduceX::SpaceTraits<Space>::is_gpu;

/// The powers of two that are timed.
template <class Space>
std::vector<int> size_powers() {
  return {10, 16, 20, 22, 24, is_gpu<Space> ? 28 : 26};
}

template <class Space>
std::string title(const std::string& what, const std::string& size) {
  return std::string(Space::name()) + "/" + what + "/" + size;
}
inline std::string two_to_the(int power) { return "2^" + std::to_string(power); }

void add_exact_sums();
void add_tuned_reductions();
void add_composite_sums();
void add_functors();
void add_axes();
void add_applications();
void add_columns();
void add_scans();
void add_scatters();
void add_scatter_steps();
void add_segments();
void add_tuning_costs();
void add_fingerprints();
// These two need Kokkos Kernels.
void add_blas();
void add_sparse();

}  // namespace Perf
