#include <climits>
#include <cmath>

#include "support/Reducers.hpp"
#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Scatter);

template <class Space, class T = double>
using ScatterOn = ExactScatter<T, typename Space::memory_space>;

/// Term i goes to cell `first + i * step`.
template <class Space, class T>
void deposit(const ScatterOn<Space, T>& scatter, const std::vector<T>& terms, int first,
             int step = 0) {
  const auto x = to_view<Space>(terms);
  Kokkos::parallel_for(
      range<Space>(terms.size()), KOKKOS_LAMBDA(int i) { scatter.add(first + i * step, x(i)); });
  Kokkos::fence();
}

template <class Space, class T>
std::vector<T> rounded(const ScatterOn<Space, T>& scatter) {
  const Array<Space, T> sums("sums", scatter.size());
  scatter.round_into(sums);
  return to_vector(sums);
}

template <class Space, class T>
void check_inputs(const std::vector<Input<T>>& inputs) {
  const ScatterOn<Space, T> together("one cell an input", inputs.size());
  int cell = 0;
  for (const Input<T>& input : inputs) {
    deposit<Space>(together, input.terms, cell++);
    std::vector<T> some = input.terms;
    some.erase(std::unique(some.begin(), some.end()), some.end());
    const ScatterOn<Space, T> apart("one cell a term", some.size());
    deposit<Space>(apart, some, 0, 1);
    const auto each = rounded<Space>(apart);
    for (std::size_t i = 0; i < some.size(); ++i)
      ASSERT_TRUE(same_bits(each[i], some[i] + 0)) << input.name;
  }
  const auto sums = rounded<Space>(together);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    EXPECT_TRUE(same_bits(sums[i], inputs[i].sum)) << inputs[i].name;
}

SPACE_TEST(Scatter, HardInputs) {
  check_inputs<Space>(hard_inputs<float>());
  check_inputs<Space>(hard_inputs<double>());
}

SPACE_TEST(Scatter, PublicCases) {
  const auto floats = public_cases<float>("sum");
  const auto doubles = public_cases<double>("sum");
  if (!floats || !doubles) GTEST_SKIP() << "The public cases are not in ../shared.";
  check_inputs<Space>(*floats);
  check_inputs<Space>(*doubles);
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

// Each merge doubles the top digit, as twice the terms would.
SPACE_TEST(Scatter, ACellTakesTwoToTheThirtyTermsAndSaysWhenItHasMore) {
  const double full = 0x1.fffffffffffffp0;
  const ScatterOn<Space> scatter("full", 3, LargestMagnitude{full});
  deposit<Space, double>(scatter, {full}, 0);
  const auto doubled = [&](int times) {
    Kokkos::parallel_for(
        range<Space>(1), KOKKOS_LAMBDA(int) {
          for (int i = 0; i < times; ++i) {
            scatter.add_cell(1, scatter, 0);
            scatter.move_cell(0, 1);
          }
        });
    return rounded<Space>(scatter)[0];
  };
  EXPECT_EQ(doubled(30), full * 0x1p30);
  EXPECT_TRUE(refuses<std::runtime_error>([&] { doubled(1); }, {"more than 2^30 terms"}));
}

template <class Reducer>
struct BinPattern {
  int modulus;
  KOKKOS_FUNCTION void operator()(int i, const Bins<Reducer>& bins) const {
    bins.add(i * 7 % modulus, pattern(i) | 0x30);
  }
};

template <class Space, class Reducer, class Join>
void check_ordinary_bins(int bins, int identity, Join join) {
  std::vector<int> expected(static_cast<std::size_t>(bins), identity);
  for (int i = 0; i < 9000; ++i) {
    int& bin = expected[static_cast<std::size_t>(i * 7 % (bins - 1))];
    bin = join(bin, pattern(i) | 0x30);
  }
  const Array<Space, int> results("results", expected.size());
  const BinnedReduction<Reducer, Space> reduction("bins", expected.size());
  reduction.reduce(range<Space>(9000), BinPattern<Reducer>{bins - 1}, results);
  EXPECT_EQ(to_vector(results), expected) << bins << " bins";
  EXPECT_TRUE(refuses<std::runtime_error>(
      [&] {
        reduction.reduce(range<Space>(std::size_t(bins) + 1), BinPattern<Reducer>{bins + 1},
                         results);
      },
      {"out of range"}));
}

SPACE_TEST(Scatter, SmallOrdinaryBins) {
  for (const int bins : {3, 300001}) {
    check_ordinary_bins<Space, Kokkos::Sum<int>>(bins, 0, std::plus());
    check_ordinary_bins<Space, Kokkos::Min<int>>(bins, INT_MAX,
                                                 [](int a, int b) { return std::min(a, b); });
    check_ordinary_bins<Space, Kokkos::Max<int>>(bins, INT_MIN,
                                                 [](int a, int b) { return std::max(a, b); });
    check_ordinary_bins<Space, Kokkos::BAnd<int>>(bins, -1, std::bit_and());
    check_ordinary_bins<Space, Kokkos::BOr<int>>(bins, 0, std::bit_or());
  }
}

SPACE_TEST(Scatter, SmallExactBinsPrivateOrNot) {
  const auto& inputs = hard_inputs<double>();
  for (const std::size_t bins : {64U, 2500U}) {
    std::vector<double> table(bins * 600);
    std::vector<double> expected;
    for (std::size_t bin = 0; bin < bins; ++bin) {
      auto terms = bin % 2 == 0 && bin < 200 ? ill_conditioned<double>(600, unsigned(bin))
                                             : inputs[bin % inputs.size()].terms;
      terms.resize(std::min<std::size_t>(terms.size(), bin < 200 ? 600 : 5));
      std::copy(terms.begin(), terms.end(), &table[bin * 600]);
      expected.push_back(reference_sum(terms));
    }
    const auto x = to_view<Space>(table);
    const Array<Space, double> results("results", bins);
    const BinnedReduction<ExactSum<double>, Space> reduction("profile", bins);
    for (int call = 0; call < 2; ++call) {
      reduction.reduce(
          Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>>({0, 0}, {static_cast<int>(bins), 600}),
          KOKKOS_LAMBDA(int bin, int k, const Bins<ExactSum<double>>& sums) {
            sums.add(bin, x(bin * 600 + k));
          },
          results);
    }
    const auto found = to_vector(results);
    for (std::size_t bin = 0; bin < bins; ++bin)
      EXPECT_TRUE(same_bits(found[bin], expected[bin])) << bin << " of " << bins;
  }
}

}  // namespace
