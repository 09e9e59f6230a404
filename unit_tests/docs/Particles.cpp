// The docs' code for particles and meshes. Check.cmake keeps them the same.

#include "docs/Terms.hpp"
#include "support/Spaces.hpp"

namespace {

using Testing::term_at;
using Space = Kokkos::DefaultExecutionSpace;
constexpr int n = 3000;

void add_rows() {
  const Kokkos::View<double* [3]> force("force", 2);
  const auto scatter = ReduceX::create_scatter_view(force);
  Kokkos::parallel_for(
      2, KOKKOS_LAMBDA(int j) {
        const double fx = j, fy = 2, fz = 3;
        scatter.access()(j) -= Kokkos::Array<double, 3>{fx, fy, fz};
      });
  scatter.drain_into(force);
  EXPECT_EQ(Testing::value_of(Kokkos::subview(force, 1, 2)), -3);
}

void run_scatter_recipes() {
  const Kokkos::View<double**> mesh("mesh", 2, 1);
  const Kokkos::View<double*> rows("rows", 2);
  const Kokkos::View<double*> charge("charge", n);
  const Kokkos::View<int**> cell("cell", n, 2);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int p) {
        charge(p) = term_at(p);
        cell(p, 0) = p % 2;
      });

  const auto scatter = ReduceX::create_scatter_view(mesh);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int p) { scatter.access()(cell(p, 0), cell(p, 1)) += charge(p); });
  scatter.drain_into(mesh);
  EXPECT_EQ(Testing::value_of(Kokkos::subview(mesh, 1, 0)), 500);

  const auto ghosts = Testing::to_view<Space>(std::vector{0}),
             owned = Testing::to_view<Space>(std::vector{1});
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int p) { scatter.add(0, charge(p)); });
  Kokkos::View<std::uint64_t*> buffer;
  const std::size_t words = scatter.pack(ghosts, buffer);
  // Send so many words of the buffer, and receive the neighbour's.
  scatter.add_packed(owned, buffer);
  scatter.drain_into(mesh);
  EXPECT_EQ(words, buffer.size());
  EXPECT_EQ(Testing::value_of(Kokkos::subview(mesh, 1, 0)), 1000);

  using Exact = ReduceX::ExactSum<double>;
  const ReduceX::BinnedReduction<Exact> by_row("charge by row", rows.size());
  by_row.reduce(
      Kokkos::RangePolicy<>(0, n),
      KOKKOS_LAMBDA(int p, const ReduceX::Bins<Exact>& bins) { bins.add(cell(p, 0), charge(p)); },
      rows);
  EXPECT_EQ(Testing::to_vector(rows), std::vector<double>(2, 500));
}

// Cells 0 and 3 are ghosts of cells 2 and 1.
void fold_ghost_cells() {
  constexpr int last = 2;
  const Kokkos::View<double*> line("line", last + 2);
  const auto scatter = ReduceX::create_scatter_view(line);
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int p) { scatter.add(p % 3 == 0 ? 0 : last, term_at(p)); });

  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int) {
        scatter.move_cell(last, 0);
        scatter.move_cell(1, last + 1);
      });
  scatter.drain_into(line);
  EXPECT_EQ(Testing::to_vector(line), (std::vector<double>{0, 0, 1000, 0}));
}

// Each of three atoms has the same neighbours, in another order.
void sum_over_neighbours() {
  constexpr int atoms = 3;
  const auto count = Testing::to_view<Space>(std::vector{3, 3, 3});
  const auto neighbour = KOKKOS_LAMBDA(int i, int k) { return i + k; };
  const auto pair_force = KOKKOS_LAMBDA(int /*i*/, int j) { return term_at(j); };
  const Kokkos::View<double*> force("force", atoms);

  Kokkos::parallel_for(
      atoms, KOKKOS_LAMBDA(int i) {
        ReduceX::Superaccumulator<double> sum = 0;
        for (int k = 0; k < count(i); ++k) sum += pair_force(i, neighbour(i, k));
        force(i) = sum.round();
      });
  EXPECT_EQ(Testing::to_vector(force), std::vector<double>(atoms, 1));
}

std::vector<double> draw(const std::vector<int>& numbers, int step) {
  const auto number = Testing::to_view<Space>(numbers);
  const Kokkos::View<double*> kick("kick", numbers.size());
  Kokkos::parallel_for(
      kick.size(), KOKKOS_LAMBDA(int p) {
        const std::uint64_t bits = ReduceX::fingerprint_term(number(p), step);
        kick(p) = static_cast<double>(bits >> 11) * 0x1p-53;
      });
  return Testing::to_vector(kick);
}

TEST(Cookbook, ScatterRecipesGiveExactResults) { run_scatter_recipes(); }
TEST(Cookbook, ARowIsAddedAtOnce) { add_rows(); }
TEST(Cookbook, GhostCellsAreFoldedUnrounded) { fold_ghost_cells(); }
TEST(Cookbook, TheOrderOfNeighboursDoesNotMatter) { sum_over_neighbours(); }

TEST(Cookbook, ARandomNumberFollowsItsParticle) {
  const std::vector<double> kicks = draw({7, 8}, 1);
  EXPECT_EQ(draw({8, 7}, 1), (std::vector{kicks[1], kicks[0]}));
  EXPECT_NE(kicks[0], kicks[1]);
  EXPECT_NE(draw({7, 8}, 2), kicks);
  for (const double kick : kicks) EXPECT_TRUE(0 <= kick && kick < 1);
}

}  // namespace
