// Runs of lanes, rows, steps without waiting, and sums that move between scatters.

#include <cmath>

#include "support/Scatters.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Lean);

template <class Space, class T>
void check_runs(int binades) {
  const auto terms = random_terms<T>(1500, -binades / 2, binades / 2, 5);
  const auto x = to_view<Space>(terms);
  for (const int run : {2, 3, 40, 64, 300}) {
    const ScatterOn<Space, T> scatter("runs", terms.size());
    Kokkos::parallel_for(
        range<Space>(terms.size()), KOKKOS_LAMBDA(int i) {
          if (i < 700 || i % 11 != 0) scatter.access()(i / run) -= x(i);
        });
    std::vector<std::vector<T>> each(terms.size());
    for (int i = 0; i < 1500; ++i) {
      if (i < 700 || i % 11 != 0) each[std::size_t(i / run)].push_back(-terms[std::size_t(i)]);
    }
    const auto sums = drained<Space>(scatter);
    for (std::size_t c = 0; c < each.size(); ++c)
      ASSERT_TRUE(same_bits(sums[c], reference_sum(each[c]))) << run << ' ' << binades;
  }
}

SPACE_TEST(Lean, SmallRunsOfLanesWithOneCellAndGapsAmongThem) {
  for (const int binades : {10, 56, 240}) {
    check_runs<Space, double>(binades);
    check_runs<Space, float>(binades / 2);
  }
}

/// Threads add rows to two scatters, with gaps among the lanes, at random or in runs.
template <class Space, class T, std::size_t Length, class Layout>
void check_rows(int binades) {
  constexpr int threads = 700, rows = 41;
  using Mesh = Kokkos::View<T**, Layout, typename Space::memory_space>;
  const Mesh mesh(new_label(), rows, Length);
  const auto one = create_scatter_view(mesh), other = create_scatter_view(mesh);
  const auto terms = random_terms<T>(threads * Length, -binades / 2, binades / 2, 6);
  const auto x = to_view<Space>(terms);
  const auto row_of = KOKKOS_LAMBDA(int i) {
    return i < 192 ? i / 24 : i > 320 && i % 7 == 0 ? -1 : 5 * i * i % rows;
  };
  std::vector<std::vector<T>> each(rows * Length);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    if (const int row = row_of(int(k / Length)); row >= 0)
      each[std::size_t(row) * Length + k % Length].push_back(-terms[k]);
  }
  // After the first step, a GPU's rows are laid out anew.
  for (int step = 0; step < 3; ++step) {
    Kokkos::parallel_for(
        range<Space>(threads), KOKKOS_LAMBDA(int i) {
          Kokkos::Array<T, Length> row;
          for (std::size_t k = 0; k < Length; ++k) row[k] = x(i * Length + k);
          if (row_of(i) >= 0) (i > 600 && i % 3 == 0 ? other : one).access()(row_of(i)) -= row;
        });
    one.merge(other), other.reset();
    const auto sums = drained<Space>(one);
    for (std::size_t c = 0; c < each.size(); ++c)
      ASSERT_TRUE(same_bits(sums[c], reference_sum(each[c])))
          << Length << ' ' << binades << ' ' << step;
  }
}

SPACE_TEST(Lean, SmallRowsAreAddedAtOnce) {
  for (const int binades : {10, 240}) {
    check_rows<Space, double, 3, Kokkos::LayoutRight>(binades);
    check_rows<Space, float, 4, Kokkos::LayoutLeft>(binades / 2);
  }
  check_rows<Space, double, 9, Kokkos::LayoutLeft>(100);
  const ScatterOn<Space> scatter("rows", 2, 4);
  Kokkos::parallel_for(
      range<Space>(1), KOKKOS_LAMBDA(int) { scatter.access()(1) += Kokkos::Array<double, 3>{}; });
  EXPECT_TRUE(refuses<std::runtime_error>([&] { scatter.check(); }, {"row of 3", "extent is 4"}));
}

#ifdef REDUCEX_IMPL_HAS_GPU
bool keeps_rows_together(int distance) {
  using Gpu = Kokkos::DefaultExecutionSpace;
  constexpr int rows = 2048;
  const ScatterOn<Gpu> scatter(new_label(), rows, 3);
  for (int step = 0; step < 3; ++step) {
    Kokkos::parallel_for(
        range<Gpu>(rows), KOKKOS_LAMBDA(int i) {
          scatter.access()(i * distance % rows) += Kokkos::Array<double, 3>{2, 2, 2};
        });
    EXPECT_EQ(drained<Gpu>(scatter), std::vector<double>(scatter.size(), 2));
  }
  const auto* cells = static_cast<Impl::Levels<double>*>(scatter.impl_store().cells().base);
  return Impl::Unseen::fetch(Gpu(), &cells->layout).column_step == 1;
}

TEST(ScatterRows, SmallOnesLieTogetherOnlyIfLanesAddDistantOnes) {
  EXPECT_FALSE(keeps_rows_together(1));
  EXPECT_TRUE(keeps_rows_together(37));
}
#endif

SPACE_TEST(Lean, SmallFaultsStayUntilTheyAreThrownOnce) {
  const Array<Space, double> sums("forces", 2);
  const auto scatter = create_scatter_view(sums);
  const std::function<void()> calls[] = {[&] { scatter.check(); }, [&] { scatter.reset(Space()); },
                                         [&] { scatter.drain_into(Space(), sums); },
                                         [&] { scatter.round_into(sums); }};
  for (const auto& call : calls) {
    Kokkos::deep_copy(sums, 7);
    deposit<Space, double>(scatter, {1, 2, 3}, 0, 1);
    scatter.drain_into(Space(), sums);
    deposit<Space, double>(scatter, {1}, 0);
    EXPECT_TRUE(refuses<std::runtime_error>(call, {"forces", "index 2 was out of range"}));
    EXPECT_EQ(to_vector(sums), std::vector<double>(2, 7));
    scatter.reset();
    deposit<Space, double>(scatter, {1, 2}, 0, 1);
    scatter.drain_into(sums, Existing::add);
    EXPECT_EQ(to_vector(sums), (std::vector<double>{8, 9}));
  }
  // A fault of the next step outlives the throw of the last one's.
  deposit<Space, double>(scatter, {1}, 5);
  scatter.drain_into(Space(), sums);
  deposit<Space, double>(scatter, {1}, 6);
  EXPECT_TRUE(refuses<std::runtime_error>(calls[0], {"index 5"}));
  EXPECT_TRUE(refuses<std::runtime_error>(calls[0], {"index 6"}));
}

template <class Space, class T>
void check_accumulators(const std::vector<Input<T>>& inputs, const ScatterOn<Space, T>& scatter) {
  const Array<Space, T> read("read", inputs.size());
  for (std::size_t cell = 0; cell < inputs.size(); ++cell) {
    const auto x = to_view<Space>(inputs[cell].terms);
    Kokkos::parallel_for(
        range<Space>(3), KOKKOS_LAMBDA(int thread) {
          Superaccumulator<T> own;
          for (int i = thread; i < x.extent_int(0); i += 3) thread == 1 ? own -= x(i) : own += x(i);
          thread == 1 ? scatter.access()(cell) -= own : scatter.add(cell, own);
        });
    Kokkos::fence();
  }
  Kokkos::parallel_for(
      range<Space>(inputs.size()), KOKKOS_LAMBDA(int cell) { read(cell) = scatter.round(cell); });
  const auto found = to_vector(read);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    EXPECT_TRUE(same_bits(found[i], inputs[i].sum)) << inputs[i].name;
}

SPACE_TEST(Lean, AKernelAddsAccumulatorsAndReadsCells) {
  check_accumulators<Space>(hard_inputs<double>(), {"doubles", hard_inputs<double>().size()});
  check_accumulators<Space>(hard_inputs<float>(), {"floats", hard_inputs<float>().size()});
}

SPACE_TEST(Lean, SmallComplexCellsResizeInEitherLayout) {
  using Complex = Kokkos::complex<double>;
  using Memory = typename Space::memory_space;
  const auto check = [](ScatterOn<Space, Complex> scatter) {
    std::vector<Complex> terms;
    for (int cell = 0; cell < 6; ++cell)
      terms.insert(terms.end(), {{1e300, 1}, {double(cell), -1e-300}, {-1e300, -1}});
    deposit<Space>(scatter, terms, 0, 1, 3);
    const ScatterOn<Space, Complex> before = scatter;
    Kokkos::resize(scatter, 3, 2);
    const Complex zero = 0, low(0, -1e-300);
    EXPECT_EQ(rounded<Space>(scatter),
              (std::vector{low, low + 1., low + 3., low + 4., zero, zero}));
    EXPECT_EQ(rounded<Space>(before)[5], low + 5.);
    EXPECT_TRUE(refuses([&] { scatter.resize(1, 1, 1); }, {"resize", "rank is 2"}));
    Kokkos::realloc(scatter, 400);
    EXPECT_EQ(scatter.size(), 800U);

    EXPECT_EQ(rounded<Space>(scatter)[0], zero);
  };
  check(create_scatter_view(Kokkos::View<Complex**, Kokkos::LayoutLeft, Memory>("left", 2, 3)));
  check(create_scatter_view(Kokkos::View<Complex**, Kokkos::LayoutRight, Memory>("right", 2, 3)));
}

SPACE_TEST(Lean, SmallCellsAddThemselvesPastTheLargestNumber) {
  const ScatterOn<Space> scatter("twice", 1);
  deposit<Space>(scatter, std::vector(8, 1e307), 0);
  Kokkos::parallel_for(
      range<Space>(1),
      KOKKOS_LAMBDA(int) { scatter.add_cell(0, scatter, 0), scatter.add_cell(0, scatter, 0); });
  deposit<Space>(scatter, std::vector(31, -1e307), 0);
  EXPECT_EQ(drained<Space>(scatter)[0], 1e307);
}

SPACE_TEST(Lean, SmallPacketsCarryCellsUnrounded) {
  const auto there = to_view<Space>(std::vector{3, 0, 2}),
             here = to_view<Space>(std::vector{0, 1, 1});
  Array<Space, std::uint64_t> buffer;
  const auto sender = create_scatter_view<double, Space>("sender", 2, 2, WideCells{2});
  const auto receiver = create_scatter_view<double, Space>("receiver", 2);
  deposit<Space, double>(sender, {1, 1e-30, 0, 0, 0, 0, 2, 1e-60}, 0, 1, 2);
  EXPECT_EQ(sender.pack(there, buffer), 3 + 3 * 4U);
  widen<Space>(sender, 1);
  const std::size_t words = sender.pack(Space(), there, buffer);
  deposit<Space, double>(receiver, {-2, 0, 0, 0, -2, -1e-30, -1e-50, -1e-100}, 0, 1, 4);
  receiver.add_packed(Space(), here, buffer);
  EXPECT_EQ(drained<Space>(receiver), (std::vector{1e-60, 1e-150}));

  const auto foreign = [&](const ScatterOn<Space>& to, const Array<Space, int>& list,
                           std::size_t size) {
    return refuses<std::runtime_error>(
        [&] { to.add_packed(list, Array<Space, std::uint64_t>(buffer.data(), size)), to.reset(); },
        {"add_packed", "cut short"});
  };
  EXPECT_TRUE(foreign({"short", 2}, here, words - 1));
  EXPECT_TRUE(foreign({"fewer", 2}, to_view<Space>(std::vector{0, 1}), words));
  EXPECT_TRUE(refuses<std::runtime_error>([&] { receiver.pack(there, buffer); }, {"out of range"}));
}

}  // namespace
