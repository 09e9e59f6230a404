// Functors that take a ProductAccumulator.

#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(ProductForm);

template <class Space>
struct AddRuns {
  Array<Space, double> factors;
  KOKKOS_FUNCTION void operator()(std::size_t i, ProductAccumulator<double>& sum,
                                  int& calls) const {
    ++calls;
    for (std::size_t k = 6 * i; k < 6 * i + 6 && k < factors.size(); k += 2)
      sum.add_product(factors(k), factors(k + 1));
  }
};

SPACE_TEST(ProductForm, SeveralProductsACallBesideAnotherResult) {
  const Cell<Space, ProductAccumulator<double>> kept("kept");
  for (const auto& input : hard_products<double>()) {
    const std::size_t count = (input.terms.size() + 5) / 6;
    int calls = 0;
    ReduceX::parallel_reduce(range<Space>(count), AddRuns<Space>{to_view<Space>(input.terms)},
                             ExactSum<double, Space>(kept), calls);
    EXPECT_TRUE(same_bits(value_of(kept).round(), input.sum)) << input.name;
    EXPECT_EQ(calls, static_cast<int>(count));
  }
}

template <class Space>
struct AddInTeams {
  using Team = typename Kokkos::TeamPolicy<Space>::member_type;
  Array<Space, double> factors;

  KOKKOS_FUNCTION void operator()(const Team& team, ProductAccumulator<double>& total) const {
    ProductAccumulator<double> own;
    ReduceX::parallel_reduce(
        Kokkos::TeamVectorRange(team, static_cast<int>(factors.size() / 2)),
        [&](int k, ProductAccumulator<double>& sum) {
          if (k % team.league_size() == team.league_rank())
            sum.add_product(factors(2 * k), factors(2 * k + 1));
        },
        ExactSum<double>(own));
    if (team.team_rank() != 0) return;
    total.add_product(0, 0);
    total += own;
  }
};

SPACE_TEST(ProductForm, InTeamsAndNestedRanges) {
  for (const auto& input : hard_products<double>()) {
    double sum = 1;
    Kokkos::parallel_reduce(Kokkos::TeamPolicy<Space>(3, Kokkos::AUTO, is_gpu<Space> ? 4 : 1),
                            AddInTeams<Space>{to_view<Space>(input.terms)}, ExactSum<double>(sum));
    EXPECT_TRUE(same_bits(sum, input.sum)) << input.name;
  }
}

TEST(ProductResults, AnAccumulatorOfTheOtherKindIsRefused) {
  using Space = Kokkos::DefaultExecutionSpace;
  Superaccumulator<double> narrow;
  ProductAccumulator<double> wide;
  narrow += 3;
  const auto teams = Kokkos::TeamPolicy<Space>(1, 1);
  EXPECT_TRUE(refuses(
      [&] { Kokkos::parallel_reduce(teams, AddInTeams<Space>{}, ExactSum<double>(narrow)); },
      {"must be a ProductAccumulator"}));
  EXPECT_TRUE(refuses(
      [&] { Kokkos::parallel_reduce(0, AddTerms<Space, double>{}, ExactSum<double>(wide)); },
      {"otherwise a Superaccumulator"}));
  EXPECT_EQ(narrow.round(), 3);
}

TEST(ProductResults, ComplexProductsAreExact) {
  using Complex = Kokkos::complex<double>;
  const auto v = random_terms<double>(4, 0, 0, 1);
  ProductAccumulator<Complex> sum;
  sum.add_product(Complex(v[0], v[1]), Complex(v[2], v[3]));
  EXPECT_EQ(sum.round().real(), reference_dot<double>({v[0], v[2], -v[1], v[3]}));
  EXPECT_EQ(sum.round().imag(), reference_dot<double>({v[0], v[3], v[1], v[2]}));
}

}  // namespace
