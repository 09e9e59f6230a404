// When a GPU's scatter may refuse a step, and that it is otherwise right. A host's never refuses.

#include <cfloat>
#include <cmath>

#include "support/Scatters.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Pool);

constexpr int small = 1 << 17;

bool is_refused(const std::function<void()>& step) {
  try {
    return step(), false;
  } catch (const std::runtime_error& error) {
    EXPECT_NE(std::string(error.what()).find("in doubt"), std::string::npos) << error.what();
    return true;
  }
}

SPACE_TEST(Pool, NoRangeOfTermsNeedsIt) {
  for (const int top : {0, 500, 1020}) {
    auto terms = random_terms<double>(6000, top - 1000, top, 1);
    // These overflow, or are not finite.
    terms.insert(terms.end(), 60, -1e308), terms.insert(terms.end(), 60, 1e300),
        terms.back() = INFINITY;
    const auto scatter =
        create_scatter_view<double, Space>(new_label(), terms.size() / 60, WideCells{0});
    deposit<Space>(scatter, terms, 0, 1, 60);
    const auto found = drained<Space>(scatter);
    for (std::size_t c = 0; c < found.size(); ++c)
      ASSERT_EQ(found[c], reference_sum(std::vector(&terms[60 * c], &terms[60 * c] + 60)))
          << top << ' ' << c;
  }
}

// A GPU's last level leaves a link that looks like 1.75 * 2^1023.
SPACE_TEST(Pool, SmallSumsOfVastTermsNeitherMakeNorBreakALink) {
  for (const double vast : {0x1.2p1023, 0x1.8p1023, 0x1.cp1023, DBL_MAX}) {
    for (const double term : {vast, -vast}) {
      const std::vector<double> there_and_back{term, term, term, term, -term, -term, -term, -term};
      const ScatterOn<Space> roomy(new_label(), 2);
      deposit_in_order<Space>(roomy, hidden_three, 0);
      deposit_in_order<Space>(roomy, there_and_back, 0, 2);
      EXPECT_EQ(drained<Space>(roomy), (std::vector<double>{3, 0})) << term;

      const auto crowded = create_scatter_view<double, Space>(new_label(), 4, WideCells{0});
      widen<Space>(crowded, 1);
      deposit_in_order<Space>(crowded, std::vector(6, term), 1);
      EXPECT_EQ(drained<Space>(crowded)[1], term * 2) << term;
    }
  }
}

SPACE_TEST(Pool, SmallCrowdsThatRaceToWidenASumLoseNothing) {
  constexpr int threads = 1500, cells = 3;
  const auto x = to_view<Space>(hidden_three);
  const ScatterOn<Space> scatter(new_label(), cells);
  for (int step = 0; step < 3; ++step) {
    Kokkos::parallel_for(
        range<Space>(threads), KOKKOS_LAMBDA(int i) {
          for (std::size_t k = 0; k < x.size(); ++k) scatter.add(i % cells, x((i + k) % x.size()));
        });
    EXPECT_EQ(drained<Space>(scatter), std::vector<double>(cells, 3.0 * threads / cells));
  }
}

SPACE_TEST(Pool, ALargeMeshTakesGaussiansAtOnceAndFewBytes) {
  constexpr int side = 400;
  const Kokkos::View<double**, typename Space::memory_space> mesh(new_label(), side, side);
  const auto term = KOKKOS_LAMBDA(int source, int cell) {
    const int dx = cell / side - 97 * source, dy = cell % side - 50 - 61 * source * source % 300;
    return std::ldexp(1 + 1.0 / (3 + dx * dx), -(dx * dx + dy * dy) / 400);
  };
  const auto scatter = create_scatter_view(mesh);
  if (is_gpu<Space>) {
    EXPECT_LE(scatter.bytes_per_cell(), 36U);
  }
  Kokkos::parallel_for(
      range<Space>(5 * mesh.size()), KOKKOS_LAMBDA(int i) {
        scatter.add(i % mesh.size(), term(i / (side * side), i % (side * side)));
      });
  const auto found = drained<Space>(scatter);
  for (int cell = 0; cell < side * side; cell += 97)
    ASSERT_EQ(found[std::size_t(cell)],
              reference_sum<double>(
                  {term(0, cell), term(1, cell), term(2, cell), term(3, cell), term(4, cell)}));
  if (is_gpu<Space>) {
    EXPECT_LE(scatter.bytes_per_cell(), 36U);
  }
}

SPACE_TEST(Pool, EveryCellOfAModestMeshMayCancel) {
  const auto scatter = create_scatter_view<double, Space>(new_label(), small);
  deposit_in_order<Space>(scatter, hidden_three, 0, small);
  EXPECT_EQ(drained<Space>(scatter), std::vector<double>(small, 3));
}

SPACE_TEST(Pool, AThousandPatchesShareOne) {
  std::vector<ScatterOn<Space>> patches;
  std::size_t bytes = 0;
  for (int p = 0; p < 1000; ++p) {
    patches.push_back(create_scatter_view<double, Space>("patch", 16, 16, 16));
    bytes += patches.back().bytes_per_cell();
  }
  EXPECT_LE(bytes / 1000, 75U);
  for (const std::size_t p : {0U, 998U, 999U})
    deposit_in_order<Space>(patches[p], hidden_three, 0, 4096);
  patches.pop_back();  // It gives its slots back.
  for (const std::size_t p : {0U, 998U})
    EXPECT_EQ(drained<Space>(patches[p]), std::vector<double>(4096, 3));
}

SPACE_TEST(Pool, ARefusalLeavesTheViewAndIsNotRepeated) {
  for (const bool is_kept : {true, false}) {
    const Array<Space, double> mesh(new_label(), small + 1);
    Kokkos::deep_copy(mesh, 7);
    auto scatter = create_scatter_view(mesh);
    const auto step = [&] {
      if (!is_kept) scatter = create_scatter_view(mesh);
      deposit_in_order<Space>(scatter, hidden_three, 0, 9000);
      scatter.drain_into(mesh);
    };
    ASSERT_EQ(is_refused(step), is_gpu<Space>);
    if (is_gpu<Space>) {
      EXPECT_EQ(to_vector(mesh), std::vector<double>(mesh.size(), 7));
    }
    step();
    std::vector<double> expected(9000, 3);
    expected.resize(mesh.size());
    EXPECT_EQ(to_vector(mesh), expected);
  }
}

SPACE_TEST(Pool, CellsThatWereInDoubtHaveFirstCall) {
  const auto scatter = create_scatter_view<double, Space>(new_label(), small + 1);
  for (const bool is_crowded : {false, true, true}) {
    if (is_crowded) widen<Space>(scatter, 9000);
    deposit_in_order<Space>(scatter, hidden_three, 9000, 200);
    EXPECT_EQ(drained<Space>(scatter)[9199], 3);
  }
}

SPACE_TEST(Pool, SmallRequestsForEveryCellOutlastAResize) {
  for (ScatterOn<Space> scatter :
       {create_scatter_view<double, Space>(new_label(), 1024, WideCells{1024}),
        ScatterOn<Space>(new_label(), 2)}) {
    scatter.resize(1500);
    EXPECT_EQ(scatter.wide_cells(), 1500U);
    deposit_in_order<Space>(scatter, hidden_three, 0, 1500);
    EXPECT_EQ(drained<Space>(scatter), std::vector<double>(1500, 3));
  }
}

enum class Route { direct, in_kernel, onto_view, packed, merged, added, moved, resized, count };

/// Cell 0 takes the only slot. The terms go to cell 1, and `more` is added at the route's end.
template <class Space>
double carry(Route route, ScatterOn<Space> from, const ScatterOn<Space>& other,
             const std::vector<double>& terms, double more) {
  from.reset(), other.reset();
  widen<Space>(from, 1);
  deposit_in_order<Space>(from, terms, 1);
  const auto list = to_view<Space>(std::vector{1});
  Array<Space, std::uint64_t> packet;
  if (route == Route::packed) from.pack(list, packet), other.add_packed(list, packet);
  if (route == Route::merged) other.merge(from);
  if (route == Route::resized) from.resize(5);
  Kokkos::parallel_for(
      range<Space>(1), KOKKOS_LAMBDA(int) {
        if (route == Route::added) other.add_cell(1, from, 1);
        if (route == Route::moved) from.move_cell(2, 1), from.move_cell(1, 2);
      });
  const ScatterOn<Space> to = route >= Route::packed && route <= Route::added ? other : from;
  const Array<Space, double> sums("sums", to.size());
  Kokkos::deep_copy(sums, more);
  if (route != Route::onto_view) deposit<Space, double>(to, {more}, 1);
  if (route == Route::in_kernel) {
    Kokkos::parallel_for(range<Space>(1), KOKKOS_LAMBDA(int) { sums(1) = to.round(1); });
    to.check();
  } else {
    to.round_into(sums, route == Route::onto_view ? Existing::add : Existing::overwrite);
  }
  return to_vector(sums)[1];
}

SPACE_TEST(Pool, ABoundTravelsAndCountsEveryTerm) {
  // The levels say 1, and many crumbs that they drop add 2^-58.
  std::vector<double> terms{0x1p200, 0x1p100, 1};
  terms.insert(terms.end(), 1 << 15, 0x1p-73), terms.insert(terms.end(), {-0x1p100, -0x1p200});
  auto few = terms;
  few.erase(few.begin() + 4, few.end() - 2);
  const struct {
    const std::vector<double>& terms;
    double more;
    bool is_doubtful;
  } cases[] = {{terms, 0x1p-53 - 0x1p-59, true},
               {few, 0x1p-53, true},
               {few, -1, true},
               {few, 0x1p-55, false}};
  for (int number = 0; number < int(Route::count); ++number) {
    for (const auto& each : cases) {
      const auto route = Route(number);
      const std::string label = new_label();
      const auto make = [&] { return create_scatter_view<double, Space>(label, 4, WideCells{0}); };
      const ScatterOn<Space> from = make(), other = make();
      auto all = each.terms;
      all.push_back(each.more);
      const auto step = [&] {
        // A resize gives only the copy new cells, so the label must pass on what was learnt.
        EXPECT_EQ(carry<Space>(route, route == Route::resized ? make() : from, other, each.terms,
                               each.more),
                  reference_sum(all))
            << number;
      };
      ASSERT_EQ(is_refused(step), is_gpu<Space> && each.is_doubtful) << number << ' ' << each.more;
      EXPECT_FALSE(is_refused(step)) << number << ' ' << each.more;
    }
  }
}

}  // namespace
