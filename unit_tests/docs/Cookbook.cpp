// The code of the README and docs. Check.cmake keeps them the same.

#include "docs/Terms.hpp"
#include "support/Spaces.hpp"

struct Totals {
  double mass, volume;
};

template <>
struct ReduceX::Components<Totals> {
  using scalar = double;
  static constexpr int count = 2;
};

namespace {

using Testing::term_at;
using Team = Kokkos::TeamPolicy<>::member_type;
constexpr int n = 3000;

template <class Reducer>
void generic(const Kokkos::View<double*>& rho, const Reducer& reducer) {
  Kokkos::parallel_reduce(
      rho.size(),
      KOKKOS_LAMBDA(int i, typename Reducer::value_type& value) { reducer.join(value, rho(i)); },
      reducer);
}

void run_recipes() {
  const Kokkos::View<double*> rho("rho", n);
  const Kokkos::View<double*> vol("vol", n);
  const Kokkos::View<double**> flux("flux", n, 4);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) {
        rho(i) = term_at(i);
        vol(i) = 2;
        for (int j = 0; j < 4; ++j) flux(i, j) = term_at(i + j);
      });

  double mass = 0;
  Kokkos::parallel_reduce(
      "mass", n, KOKKOS_LAMBDA(int i, double& sum) { sum += rho(i) * vol(i); },
      ReduceX::ExactSum<double>(mass));
  EXPECT_EQ(mass, 2000);

  double total = 0;
  Kokkos::parallel_reduce(
      n,
      KOKKOS_LAMBDA(int i, ReduceX::Superaccumulator<double>& sum) {
        for (int j = 0; j < 4; ++j) sum += flux(i, j);
      },
      ReduceX::ExactSum<double>(total));
  EXPECT_EQ(total, 4000);

#ifndef KOKKOS_ENABLE_CUDA  // nvcc takes no generic KOKKOS_LAMBDA.
  total = 0;
  const auto add_row = KOKKOS_LAMBDA(int i, auto& sum) {
    for (int j = 0; j < 4; ++j) sum += flux(i, j);
  };
  Kokkos::parallel_reduce(
      n, KOKKOS_LAMBDA(int i, ReduceX::Superaccumulator<double>& sum) { add_row(i, sum); },
      ReduceX::ExactSum<double>(total));
  EXPECT_EQ(total, 4000);
#endif

  const Kokkos::RangePolicy<> patches[] = {{0, 1001}, {1001, n}};
  const auto add_density = KOKKOS_LAMBDA(int i, double& sum) { sum += rho(i); };
  ReduceX::Superaccumulator<double> all;
  for (const auto& patch : patches) {
    ReduceX::Superaccumulator<double> part;
    Kokkos::parallel_reduce(patch, add_density, ReduceX::ExactSum<double>(part));
    all += part;
  }
  total = all.round();
  EXPECT_EQ(total, 1000);

  Totals totals{};
  double peak = 0;
  Kokkos::parallel_reduce(
      n,
      KOKKOS_LAMBDA(int i, Totals& sum, double& most) {
        sum.mass += rho(i) * vol(i);
        sum.volume += vol(i);
        if (rho(i) > most) most = rho(i);
      },
      ReduceX::ExactSum<Totals>(totals), Kokkos::Max<double>(peak));
  EXPECT_EQ(std::tuple(totals.mass, totals.volume, peak), std::tuple(2000.0, 6000.0, 1e20));

  double columns[4] = {};
  Kokkos::parallel_reduce(
      n,
      KOKKOS_LAMBDA(int i, double* sums) {
        for (int j = 0; j < 4; ++j) sums[j] += flux(i, j);
      },
      ReduceX::ExactSum<double[]>(columns, 4));
  EXPECT_EQ(std::count(columns, columns + 4, 1000), 4);

  generic(rho, ReduceX::ExactSum<double>(mass));
  EXPECT_EQ(mass, 1000);

  Kokkos::parallel_reduce(
      Kokkos::TeamPolicy<>(n, Kokkos::AUTO),
      KOKKOS_LAMBDA(const Team& team, ReduceX::Superaccumulator<double>& sum) {
        ReduceX::Superaccumulator<double> row;
        ReduceX::parallel_reduce(
            Kokkos::TeamThreadRange(team, 4),
            [&](int j, double& term) { term += flux(team.league_rank(), j); },
            ReduceX::ExactSum<double>(row));
        Kokkos::single(Kokkos::PerTeam(team), [&] { sum += row; });
      },
      ReduceX::ExactSum<double>(total));
  EXPECT_EQ(total, 4000);

  const auto courant = KOKKOS_LAMBDA(int i, double& least) {
    least = least < vol(i) ? least : vol(i);
  };
  double dt = 0;
  const auto policy = ReduceX::tune(Kokkos::RangePolicy<>(0, n), ReduceX::Occupancy::fraction(1, 2),
                                    ReduceX::Fence::block);
  Kokkos::parallel_reduce("dt", policy, courant, Kokkos::Min<double>(dt));
  EXPECT_EQ(dt, 2);
}

TEST(Cookbook, RecipesGiveExactResults) { run_recipes(); }

}  // namespace
