#include <cmath>

#include "support/FloatingPointModes.hpp"
#include "support/Scatters.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Scatter);

SPACE_TEST(Scatter, HardInputs) {
  for (const bool apart : {false, true}) {
    check_scatter<Space>(hard_inputs<float>(), apart);
    check_scatter<Space>(hard_inputs<double>(), apart);
  }
}

// A host's mode holds only for the calling thread, which takes a share of each kernel.
SPACE_TEST(Scatter, SeamsUnderEveryFloatingPointMode) {
  const auto& doubles = seam_inputs<double>(false);
  const auto& floats = seam_inputs<float>(false);
  for (const int rounding : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    for (const bool flush : {false, true}) {
      const FloatingPointMode mode(rounding, flush);
      check_scatter<Space>(doubles, false);
      check_scatter<Space>(floats, false);
      if (is_gpu<Space>) return;
    }
  }
}

SPACE_TEST(Scatter, PublicCases) {
  const auto floats = public_cases<float>("sum");
  const auto doubles = public_cases<double>("sum");
  if (!floats || !doubles) GTEST_SKIP() << "The public cases are not in ../shared.";
  for (const bool apart : {false, true}) {
    check_scatter<Space>(*floats, apart);
    check_scatter<Space>(*doubles, apart);
  }
}

SPACE_TEST(Scatter, SmallCompactCellsRoundEachTermBelowTheirWindow) {
  // The largest magnitude is below 2^11, so the window's last place is 2^-85.
  const ScatterOn<Space> scatter("compact", 3, LargestMagnitude{1500});
  EXPECT_EQ(scatter.bytes_per_cell(), 32U);
  auto inside = random_terms<double>(5000, -33, 9, 1);
  inside.insert(inside.end(), {1500, -1500, 0x1p-85, -0.0});
  deposit<Space>(scatter, inside, 0);
  deposit<Space, double>(scatter, {1, -INFINITY}, 2);
  EXPECT_FALSE(scatter.was_rounded());

  auto below = random_terms<double>(5000, -160, -30, 2);
  below.insert(below.end(), {0x1p-86, 0x3p-86, -0x5p-86, 1e-320});
  deposit<Space>(scatter, below, 1);
  for (double& term : below) term = std::ldexp(std::nearbyint(std::ldexp(term, 85)), -85);
  EXPECT_TRUE(scatter.was_rounded());
  EXPECT_EQ(rounded<Space>(scatter),
            (std::vector<double>{reference_sum(inside), reference_sum(below), -INFINITY}));
  scatter.reset();
  EXPECT_FALSE(scatter.was_rounded());
  EXPECT_EQ(rounded<Space>(scatter), std::vector<double>(3, 0));
}

SPACE_TEST(Scatter, SmallMeshesOfAnyLayoutAreUsedAsAScatterView) {
  using Memory = typename Space::memory_space;
  const Kokkos::View<double***, Kokkos::LayoutLeft, Memory> whole("rho", 4, 3, 7);
  const auto rho = Kokkos::subview(whole, std::pair(1, 3), Kokkos::ALL, std::pair(2, 7));
  Kokkos::deep_copy(whole, -1e30);
  const ExactScatter scatter(rho);
  Kokkos::parallel_for(
      range<Space>(30), KOKKOS_LAMBDA(int cell) {
        auto access = scatter.access();
        access(cell / 15, cell / 5 % 3, cell % 5) += 1e30;
        access(cell / 15, cell / 5 % 3, cell % 5) -= cell;
        scatter.add(cell, 0.5F);
      });
  Kokkos::Experimental::contribute(rho, scatter);
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), whole);
  for (int cell = 0; cell < 30; ++cell)
    EXPECT_EQ(host(1 + cell / 15, cell / 5 % 3, 2 + cell % 5), 0.5 - cell);
  EXPECT_EQ(host(0, 0, 2), -1e30);
  EXPECT_EQ(host(1, 0, 1), -1e30);

  const Kokkos::View<double***, Memory> transposed("other", 5, 3, 2);
  EXPECT_TRUE(
      refuses([&] { scatter.round_into(transposed); }, {"round_into", "5 x 3 x 2", "2 x 3 x 5"}));
}

SPACE_TEST(Scatter, SmallCellsMergeExactly) {
  const auto terms = ill_conditioned<double>(999, 3);
  const ScatterOn<Space> first("first", 999);
  const ScatterOn<Space> second("second", 999);
  deposit<Space>(first, terms, 0, 1);
  second.merge(first);
  Kokkos::parallel_for(
      range<Space>(999), KOKKOS_LAMBDA(int i) { second.move_cell(0, second.cell(i)); });
  Kokkos::parallel_for(range<Space>(999), KOKKOS_LAMBDA(int i) { second.add_cell(1, first, i); });
  std::vector<double> expected(999, 0);
  expected[0] = expected[1] = reference_sum(terms);
  EXPECT_EQ(rounded<Space>(second), expected);
  EXPECT_TRUE(refuses([&] { second.merge({"compact", 999, LargestMagnitude{1}}); },
                      {"merge", "magnitudes"}));
}

SPACE_TEST(Scatter, NothingIsDroppedSilently) {
  const ScatterOn<Space> scatter("rho", 4, LargestMagnitude{8});
  const Array<Space, double> sums("sums", 4);
  Kokkos::deep_copy(sums, 7);
  const auto throws = [&](std::initializer_list<std::string> words) {
    const auto result = refuses<std::runtime_error>([&] { scatter.round_into(sums); }, words);
    scatter.reset();
    return result;
  };
  deposit<Space, double>(scatter, {1}, -1);
  EXPECT_TRUE(throws({"round_into", "\"rho\"", "index -1", "4 cells"}));
  deposit<Space, double>(scatter, {-8.5}, 3);
  EXPECT_TRUE(throws({"-8.5 for cell 3", "largest magnitude that was stated, 8"}));
  Kokkos::parallel_for(range<Space>(1), KOKKOS_LAMBDA(int) { scatter.access()(0, 0) += 1; });
  EXPECT_TRUE(throws({"2 indices"}));
  EXPECT_EQ(to_vector(sums), std::vector<double>(4, 7));

  EXPECT_TRUE(refuses([] { ScatterOn<Space>("rho", 1, LargestMagnitude{0}); }, {"positive"}));
  EXPECT_TRUE(refuses<std::runtime_error>(
      [] { ScatterOn<Space>("rho", std::size_t{1} << 60, LargestMagnitude{1}); },
      {"36893488147419103232 bytes"}));
}

template <class Space>
struct Double {
  ScatterOn<Space> scatter;
  int times;
  KOKKOS_FUNCTION void operator()(int /*index*/) const {
    for (int i = 0; i < times; ++i) {
      scatter.add_cell(1, scatter, 0);
      scatter.move_cell(0, 1);
    }
  }
};

// Each merge doubles the words, as twice the terms would.
SPACE_TEST(Scatter, SmallCellsWrapUnderNoCountOfTerms) {
  const double full = 0x1.fffffffffffffp0;
  const auto doubled = [&](const ScatterOn<Space>& scatter, int times) {
    Kokkos::parallel_for(range<Space>(1), Double<Space>{scatter, times});
    return rounded<Space>(scatter)[0];
  };
  for (const double sign : {1, -1}) {
    const ScatterOn<Space> compact("full", 2, LargestMagnitude{full}), whole("whole", 2);
    deposit<Space, double>(compact, {sign * full, 0x1p-95, -0x1p-60, 0x1p-60, -0x1p-95}, 0);
    deposit<Space, double>(whole, {sign * full, 0x1p1000, 0x1p-200, 0x1p-400, 0x1p-600}, 0);
    deposit<Space, double>(whole, {-0x1p1000}, 0);
    EXPECT_EQ(doubled(compact, 61), sign * full * 0x1p61);
    EXPECT_EQ(doubled(whole, 1020), sign * full * 0x1p1020);
    EXPECT_EQ(doubled(whole, 40), sign * INFINITY);
    EXPECT_TRUE(refuses<std::runtime_error>([&] { doubled(compact, 4); }, {"outgrown"}));
    EXPECT_TRUE(refuses<std::runtime_error>([&] { doubled(whole, 60); }, {"outgrown"}));
  }
}

}  // namespace
