#include <climits>

#include "support/Reducers.hpp"
#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Binned);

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

SPACE_TEST(Binned, SmallOrdinaryBins) {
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

SPACE_TEST(Binned, SmallExactBinsPrivateOrNot) {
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

SPACE_TEST(Binned, SmallSeveralResultsComeFromOnePassOrNoneDoes) {
  using Complex = Kokkos::complex<float>;
  using Exact = ExactSum<Complex>;
  using Count = Kokkos::Sum<int>;
  const Array<Space, Complex> sums("sums", 3);
  const Array<Space, int> counts("counts", 3);
  const BinnedReduction<ReduceX::Reducers<Count, Exact>, Space> reduction("moments", 3);
  const auto add = KOKKOS_LAMBDA(int i, const Bins<Count>& count, const Bins<Exact>& sum) {
    count.add(i % 3, 1);
    sum.add(i / 100, Complex(i % 2 == 0 ? 1e30F : -1e30F, float(i)));
    sum.add(0, 0.5F);
  };
  reduction.reduce(300, add, counts, sums);
  EXPECT_TRUE(refuses<std::runtime_error>([&] { reduction.reduce(301, add, counts, sums); },
                                          {"index 3", "3 bins"}));
  EXPECT_EQ(to_vector(counts), std::vector<int>(3, 100));
  EXPECT_EQ(to_vector(sums), (std::vector<Complex>{{150, 4950}, {0, 14950}, {0, 24950}}));
}

}  // namespace
