// What each recipe of docs/cookbook.md starts from. The terms are ones, so no order of them rounds.

#include <Kokkos_Random.hpp>

#include "support/Spaces.hpp"

namespace {

using Team = Kokkos::TeamPolicy<>::member_type;
constexpr int n = 30;

struct Totals {
  double mass = 0, volume = 0;
  void operator+=(const Totals& other) {
    mass += other.mass;
    volume += other.volume;
  }
};

}  // namespace

template <>
struct Kokkos::reduction_identity<Totals> {
  static Totals sum() { return {}; }
};

namespace {

template <class Data, class... Extents>
Kokkos::View<Data> ones(Extents... extents) {
  const Kokkos::View<Data> view("ones", extents...);
  Kokkos::deep_copy(view, 1);
  return view;
}

TEST(CookbookBefore, Reductions) {
  const auto rho = ones<double*>(n), vol = ones<double*>(n);
  const auto flux = ones<double**>(n, 4);

  double mass = 0;
  Kokkos::parallel_reduce(
      "mass", n, KOKKOS_LAMBDA(int i, double& sum) { sum += rho(i) * vol(i); },
      Kokkos::Sum<double>(mass));
  EXPECT_EQ(mass, n);

  double total = 0;
  Kokkos::parallel_reduce(
      n,
      KOKKOS_LAMBDA(int i, double& sum) {
        for (int j = 0; j < 4; ++j) sum += flux(i, j);
      },
      Kokkos::Sum<double>(total));
  EXPECT_EQ(std::exchange(total, 0), 4 * n);

#if KOKKOS_VERSION >= 40000  // Kokkos 3 takes no generic lambda.
  const auto add_row = KOKKOS_LAMBDA(int i, auto& sum) {
    for (int j = 0; j < 4; ++j) sum += flux(i, j);
  };
  Kokkos::parallel_reduce(n, add_row, Kokkos::Sum<double>(total));
  EXPECT_EQ(total, 4 * n);
#endif

  const Kokkos::RangePolicy<> patches[] = {{0, 11}, {11, n}};
  const auto add_density = KOKKOS_LAMBDA(int i, double& sum) { sum += rho(i); };
  double all = 0;
  for (const auto& patch : patches) {
    double part;
    Kokkos::parallel_reduce(patch, add_density, Kokkos::Sum<double>(part));
    all += part;
  }
  total = all;
  EXPECT_EQ(total, n);

#if KOKKOS_VERSION >= 40000  // Kokkos 3 needs volatile operators.
  Totals totals;
  double peak = 0;
  Kokkos::parallel_reduce(
      n,
      KOKKOS_LAMBDA(int i, Totals& sum, double& most) {
        sum.mass += rho(i) * vol(i);
        sum.volume += vol(i);
        if (rho(i) > most) most = rho(i);
      },
      Kokkos::Sum<Totals>(totals), Kokkos::Max<double>(peak));
  EXPECT_EQ(std::tuple(totals.mass, totals.volume, peak), std::tuple(n, n, 1));
#endif

  Kokkos::parallel_reduce(
      Kokkos::TeamPolicy<>(n, Kokkos::AUTO),
      KOKKOS_LAMBDA(const Team& team, double& sum) {
        double row;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, 4),
            [&](int j, double& term) { term += flux(team.league_rank(), j); },
            Kokkos::Sum<double>(row));
        Kokkos::single(Kokkos::PerTeam(team), [&] { sum += row; });
      },
      Kokkos::Sum<double>(total));
  EXPECT_EQ(total, 4 * n);

  const Kokkos::View<double*> w = ones<double*>(n), cdf("cdf", n);
  Kokkos::parallel_scan(
      "cdf", n,
      KOKKOS_LAMBDA(int i, double& sum, bool final) {
        if (final) cdf(i) = sum;
        sum += w(i);
      },
      total);
  EXPECT_EQ(std::tuple(cdf(n - 1), total), std::tuple(n - 1, n));
}

TEST(CookbookBefore, Particles) {
  const auto charge = ones<double*>(n);
  const Kokkos::View<int**> cell("cell", n, 2);
  const Kokkos::View<double**> mesh("mesh", 1, 1);
  const Kokkos::View<double*> rows("rows", 1);

  Kokkos::deep_copy(mesh, 0);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int p) { Kokkos::atomic_add(&mesh(cell(p, 0), cell(p, 1)), charge(p)); });
  EXPECT_EQ(mesh(0, 0), n);

  Kokkos::deep_copy(rows, 0);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int p) { Kokkos::atomic_add(&rows(cell(p, 0)), charge(p)); });
  EXPECT_EQ(rows(0), n);

  constexpr int last = 2;
  const auto line = ones<double*>(last + 2);
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int) {
        line(last) += line(0);
        line(1) += line(last + 1);
      });
  EXPECT_EQ(line(1) + line(last), 4);

  constexpr int atoms = 1;
  const auto count = ones<int*>(atoms);
  const auto neighbour = ones<int**>(atoms, 1);
  const auto pair_force = [](int i, int j) { return j - i; };
  const Kokkos::View<double*> force("force", atoms);
  Kokkos::parallel_for(
      atoms, KOKKOS_LAMBDA(int i) {
        double sum = 0;
        for (int k = 0; k < count(i); ++k) sum += pair_force(i, neighbour(i, k));
        force(i) = sum;
      });
  EXPECT_EQ(force(0), 1);

  const Kokkos::Random_XorShift64_Pool<> pool(1);
  const Kokkos::View<double*> kick("kick", 2);
  Kokkos::parallel_for(
      kick.size(), KOKKOS_LAMBDA(int p) {
        auto generator = pool.get_state();
        kick(p) = generator.drand();
        pool.free_state(generator);
      });
  EXPECT_NE(kick(0), kick(1));
}

}  // namespace
