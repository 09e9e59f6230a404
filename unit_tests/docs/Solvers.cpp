// The code of docs/solvers.md and docs/axes.md that needs only Kokkos. Check.cmake keeps them the
// same.

#include "support/Spaces.hpp"

namespace {

void run_recipes() {
  constexpr int n = 3;
  using Space = Kokkos::DefaultExecutionSpace;
  const Space space;
  const auto x = Testing::to_view<Space, double>({1e200, 3, 1e200});
  const auto y = Testing::to_view<Space, double>({1e200, 5, -1e200});
  const auto owned = Testing::to_view<Space, int>({1, 0, 1});
  const Kokkos::View<double**> columns("columns", 4, 2);
  const Kokkos::View<double*> norms("norms", 2);
  Kokkos::deep_copy(columns, 1e300);

  const double rho = ReduceX::Blas::dot(x, y);
  ReduceX::Blas::nrm2(space, norms, columns);
  EXPECT_EQ(rho, 15);
  EXPECT_EQ(Testing::to_vector(norms), std::vector<double>(2, 2e300));

  double energy = 1;
  Kokkos::parallel_reduce(
      n,
      KOKKOS_LAMBDA(int i, ReduceX::ProductAccumulator<double>& sum) {
        if (owned(i)) sum.add_product(x(i), y(i));
      },
      ReduceX::ExactSum<double>(energy));
  EXPECT_EQ(energy, 0);

  ReduceX::Superaccumulator<double> so_far;
  (so_far += 1e300) += 1;
  const std::vector<std::byte> bytes = ReduceX::save_accumulator(so_far);
  auto resumed = ReduceX::load_accumulator<ReduceX::Superaccumulator<double>>(bytes);
  EXPECT_EQ((resumed -= 1e300).round(), 1);
}

void reduce_along_axes() {
  constexpr int nx = 2, ny = 3, nz = 4;
  const Kokkos::View<double***> t("t", nx, ny, nz);
  const Kokkos::View<double**> area("area", nx, ny), zonal("zonal", ny, nz);
  const Kokkos::View<double*> profile("profile", nz);
  Kokkos::deep_copy(t, 5), Kokkos::deep_copy(area, 7);
  ReduceX::sum_axes(t, ReduceX::Axes<0, 1>{}, profile);
  ReduceX::reduce_axes<ReduceX::ExactSum<double>>(
      "zonal mean", Kokkos::MDRangePolicy<Kokkos::Rank<3>>({0, 0, 0}, {nx, ny, nz}),
      ReduceX::Axes<0>{},
      KOKKOS_LAMBDA(int i, int j, int k, double& sum) { sum += area(i, j) * t(i, j, k); }, zonal);
  EXPECT_EQ(Testing::to_vector(profile), std::vector<double>(nz, 30));
  EXPECT_EQ(Testing::value_of(Kokkos::subview(zonal, 2, 3)), 70);
}

TEST(Cookbook, SolverRecipesGiveExactResults) { run_recipes(); }
TEST(Cookbook, AxesRecipesGiveExactResults) { reduce_along_axes(); }

}  // namespace
