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
  EXPECT_TRUE(refuses([&] { second.merge({"fewer", 998}); }, {"merge", "998 values"}));
}

SPACE_TEST(Scatter, NothingIsDroppedSilently) {
  const ScatterOn<Space> scatter("rho", 4);
  const Array<Space, double> sums("sums", 4);
  Kokkos::deep_copy(sums, 7);
  const auto throws = [&](std::initializer_list<std::string> words) {
    const auto result = refuses<std::runtime_error>([&] { scatter.round_into(sums); }, words);
    scatter.reset();
    return result;
  };
  deposit<Space, double>(scatter, {1}, -1);
  EXPECT_TRUE(throws({"round_into", "\"rho\"", "index -1", "4 cells"}));
  Kokkos::parallel_for(range<Space>(1), KOKKOS_LAMBDA(int) { scatter.access()(0, 0) += 1; });
  EXPECT_TRUE(throws({"2 indices"}));
  EXPECT_EQ(to_vector(sums), std::vector<double>(4, 7));

  EXPECT_TRUE(refuses([] { WideCells{-1}; }, {"WideCells", "negative"}));
  EXPECT_TRUE(refuses([] { ScatterOn<Space>("x", std::size_t(-5)); }, {"extent 0 is negative"}));
  EXPECT_TRUE(refuses([] { ScatterOn<Space>("x", 3, -1); }, {"extent 1 is negative"}));
  EXPECT_TRUE(refuses([] { BinnedReduction<ExactSum<double>, Space>("x", std::size_t(-5)); },
                      {"negative"}));
  EXPECT_TRUE(refuses([] { ScatterOn<Space>("x", 1L << 40, 1L << 40); }, {"2^64"}));
  EXPECT_TRUE(refuses<std::runtime_error>([] { ScatterOn<Space>("rho", std::size_t{1} << 60); },
                                          {"cannot allocate", "1152921504606846976 cells"}));
}

template <class Space>
void stray_and_go(bool drains) {
  const Array<Space, double> sums("untold", 2);
  const auto scatter = create_scatter_view(sums);
  deposit<Space, double>(scatter, {1}, 2);
  if (drains) scatter.drain_into(Space(), sums);
}

SPACE_TEST(Scatter, AFaultThatIsNeverToldEndsTheProgram) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(stray_and_go<Space>(true), "~ExactScatter \"untold\": index 2 was out of range");
  EXPECT_DEATH(stray_and_go<Space>(false), "index 2 was out of range");
  EXPECT_TRUE(refuses(
      [] {
        const ScatterOn<Space> scatter("in flight", 1);
        deposit<Space, double>(scatter, {1}, 2);
        throw std::invalid_argument("the user's own");
      },
      {"own"}));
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
    const ScatterOn<Space> whole("whole", 2);
    deposit<Space, double>(whole, {sign * full, 0x1p1000, 0x1p-200, 0x1p-400, 0x1p-600}, 0);
    deposit<Space, double>(whole, {-0x1p1000}, 0);

    EXPECT_EQ(doubled(whole, 1020), sign * full * 0x1p1020);
    EXPECT_EQ(doubled(whole, 40), sign * INFINITY);

    EXPECT_TRUE(refuses<std::runtime_error>([&] { doubled(whole, 60); }, {"outgrown"}));
  }
}

}  // namespace
