// CMake compiles this file with nvcc's -G.

#include "support/Teams.hpp"

namespace {

using namespace Testing;
using Space = Kokkos::DefaultExecutionSpace;

template <class Sum>
struct CountThreads {
  KOKKOS_FUNCTION void operator()(const Member<Space>& team, Sum& sum) const {
    double row = 0;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, 3), [](int, double& part) { part += 1; }, row);
    sum += row;
  }
};

template <class Sum>
void check_teams() {
  using Policy = Kokkos::TeamPolicy<Space>;
  const int most = Policy(10, 1).team_size_max(CountThreads<Sum>{}, Kokkos::ParallelReduceTag{});
  for (const int size : {32, most}) {
    double total = 0;
    Kokkos::parallel_reduce(Policy(10, size), CountThreads<Sum>{},
                            ReduceX::ExactSum<double>(total));
    EXPECT_EQ(total, 30 * size);
  }
}

TEST(DeviceDebug, TeamsUpToTheFunctorsLargestSize) {
  check_teams<double>();
  check_teams<ReduceX::Superaccumulator<double>>();
}

}  // namespace
