// The code of docs/scans.md.

#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using Space = Kokkos::DefaultExecutionSpace;
using Team = Kokkos::TeamPolicy<>::member_type;

// A rounded sum of these loses the ones.
const std::vector<double> weights{0x1p53, 1, 1, -0x1p53};
const std::vector<double> before{0, 0x1p53, 0x1p53, 0x1p53 + 2};

void cumulate() {
  const auto w = to_view<Space>(weights);
  const Array<Space, double> cdf("cdf", 4);
  const int n = 4;

  double total;
  Kokkos::parallel_scan(
      "cdf", n,
      KOKKOS_LAMBDA(int i, double& sum, bool final) {
        if (final) cdf(i) = sum;
        sum += w(i);
      },
      ReduceX::ExactSum<double>(total));

  EXPECT_EQ(to_vector(cdf), before);
  EXPECT_EQ(total, 2);

  ReduceX::inclusive_sum(w, cdf);

  EXPECT_EQ(to_vector(cdf), (std::vector<double>{0x1p53, 0x1p53, 0x1p53 + 2, 2}));

  const auto offsets = to_view<Space>(std::vector{0, 3, 3, 4});
  const Array<Space, double> sums("sums", 3);

  ReduceX::segmented_sum(offsets, w, sums);

  EXPECT_EQ(to_vector(sums), (std::vector<double>{0x1p53 + 2, 0, -0x1p53}));

  ReduceX::segmented_sum(offsets, KOKKOS_LAMBDA(int i, double& sum) { sum += 2 * w(i); }, sums);

  EXPECT_EQ(to_vector(sums), (std::vector<double>{0x1p54 + 4, 0, -0x1p54}));
}

TEST(ScansPage, RangesViewsAndSegments) { cumulate(); }

#ifndef KOKKOS_ENABLE_SYCL
void integrate() {
  const int columns = 1, levels = 4;
  const auto masses = to_view<Space>(weights);
  const Array<Space, double> sums("sums", 4);
  const Kokkos::View<double**> mass(masses.data(), columns, levels),
      above(sums.data(), columns, levels);

  Kokkos::parallel_for(
      Kokkos::TeamPolicy<>(columns, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
        const int c = team.league_rank();
        double column_mass;
        Kokkos::parallel_scan(
            Kokkos::TeamThreadRange(team, levels),
            [&](int k, double& sum, bool final) {
              if (final) above(c, k) = sum;
              sum += mass(c, k);
            },
            ReduceX::ExactSum<double>(column_mass));
      });

  EXPECT_EQ(to_vector(sums), before);
}

TEST(ScansPage, Columns) { integrate(); }
#endif

}  // namespace
