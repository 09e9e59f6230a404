// What the lean scatter adds: its pool, steps without waiting, and what ports of real codes needed.

#include <cmath>

#include "support/Scatters.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Lean);

/// Four terms for each of the first cells, which no three doubles hold. Their sum rounds to 1.
template <class Space>
void widen(const ScatterOn<Space>& scatter, std::size_t cells) {
  std::vector<double> terms;
  for (std::size_t i = 0; i < cells; ++i) terms.insert(terms.end(), {1, 1e-50, 1e-100, 1e-150});
  deposit<Space>(scatter, terms, 0, 1, 4);
}

std::vector<double> ones_among(std::size_t ones, std::size_t cells) {
  std::vector<double> values(ones, 1);
  values.resize(cells);
  return values;
}

SPACE_TEST(Lean, ItTakesFewBytesACell) {
  for (const std::size_t cells : {32768U, 100000U}) {
    EXPECT_LE(create_scatter_view(Array<Space, double>("x", cells)).bytes_per_cell(), 48U);
    EXPECT_LE((create_scatter_view<float, Space>("x", cells / 2, 2).bytes_per_cell()), 24U);
  }
  EXPECT_EQ(create_scatter_view(Array<Space, double>("x", 2000)).wide_cells(), 1024U);
  EXPECT_EQ(create_scatter_view(Array<Space, double>("x", 20)).wide_cells(), 20U);
  EXPECT_TRUE(refuses([] { WideCells{-1}; }, {"WideCells", "negative"}));
  EXPECT_TRUE(refuses([] { ScatterOn<Space>("x", 3, -1); }, {"extent 1 is negative"}));
  EXPECT_TRUE(refuses([] { ScatterOn<Space>("x", 1L << 40, 1L << 40); }, {"2^64"}));
}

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

SPACE_TEST(Lean, SmallPoolsGrowBetweenStepsForEveryCopy) {
  const Array<Space, double> sums("sums", 700);
  const auto scatter = create_scatter_view(sums, WideCells{4});
  const ScatterOn<Space> copy = scatter;  // NOLINT(performance-unnecessary-copy-initialization)
  for (std::size_t wide = 4; wide < 700; wide *= 3) {
    widen<Space>(copy, wide);
    if (wide == 12) scatter.check();  // This one grows with its sums in it.
    scatter.drain_into(Space(), sums);
    scatter.check(Space());
    EXPECT_EQ(to_vector(sums), ones_among(wide, 700));
  }
  EXPECT_EQ(copy.wide_cells(), 700U);
}

SPACE_TEST(Lean, SmallPoolsMakeRoomForWhatTheHostKnowsIsComing) {
  const ScatterOn<Space> full("full", 90), merged("merged", 90, WideCells{0}),
      sent("sent", 90, WideCells{0});
  widen<Space>(full, 3);
  merged.merge(full);
  EXPECT_EQ(drained<Space>(merged), ones_among(3, 90));
  const auto list = to_view<Space>(std::vector{0, 1, 2});
  Array<Space, std::uint64_t> buffer;
  full.pack(list, buffer);
  sent.add_packed(list, buffer);
  EXPECT_EQ(drained<Space>(sent), ones_among(3, 90));
  ScatterOn<Space> roomy("roomy", 2, WideCells{2});
  roomy.resize(2000);
  EXPECT_EQ(roomy.wide_cells(), 2000U);

  // A cell that is added to itself goes wide on the way.
  deposit<Space>(sent, std::vector(8, 1e288), 0);
  Kokkos::parallel_for(
      range<Space>(1),
      KOKKOS_LAMBDA(int) { sent.add_cell(0, sent, 0), sent.add_cell(0, sent, 0); });
  EXPECT_EQ(drained<Space>(sent)[0], 32 * 1e288);
}

SPACE_TEST(Lean, SmallPoolsSayWhatWouldDoWhenTheyRunOut) {
  const Array<Space, double> sums("rho", 500);
  Kokkos::deep_copy(sums, 7);
  for (const int size : {0, 99}) {
    const auto scatter = create_scatter_view(sums, WideCells{size});
    widen<Space>(scatter, 100);
    EXPECT_TRUE(refuses<std::runtime_error>([&] { scatter.drain_into(sums); },
                                            {"drain_into \"rho\"", "ran out", "WideCells{201}"}));
    EXPECT_EQ(to_vector(sums), std::vector<double>(500, 7));
    widen<Space>(scatter, 100);
    EXPECT_EQ(drained<Space>(scatter), ones_among(100, 500));
  }
  // Threads that race for a cell waste no slot, and a field that blows up takes none.
  const auto scatter = create_scatter_view(sums, WideCells{3});
  const auto wide = random_terms<double>(3000, -900, 900, 1);
  deposit<Space>(scatter, wide, 0, 1, 1000);
  deposit<Space>(scatter, std::vector(400, -HUGE_VAL), 100, 1);
  deposit<Space>(scatter, wide, 100, 1, 8);
  const auto found = drained<Space>(scatter);
  EXPECT_EQ(found[2], reference_sum(std::vector<double>(wide.begin() + 2000, wide.end())));
  EXPECT_EQ(found[100], -INFINITY);
}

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
  // In the compact form each accumulator is one term, and the window's last bit is 2^-95.
  const double u = 0x1p-95;
  check_accumulators<Space, double>({{"above a tie", {u / 2, 0, 0, 1e-200}, u},
                                     {"to even", {u, 0.5, -0.5, u / 2}, 2 * u},
                                     {"negative", {-0x1p-47, 0x1p-47, 0, u / 4 - 3 * u}, -3 * u},
                                     {"special", {0, INFINITY}, INFINITY}},
                                    {"compact", 4, LargestMagnitude{1}});
  check_accumulators<Space, double>({{"after a fault", {1, 0, 0, 1}, NAN}},
                                    {"compact", 1, LargestMagnitude{1}});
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
    Kokkos::realloc(scatter, 40000);
    EXPECT_EQ(scatter.size(), 80000U);
    EXPECT_LE(scatter.bytes_per_cell(), 96U);
    EXPECT_EQ(rounded<Space>(scatter)[0], zero);
  };
  check(create_scatter_view(Kokkos::View<Complex**, Kokkos::LayoutLeft, Memory>("left", 2, 3)));
  check(create_scatter_view(Kokkos::View<Complex**, Kokkos::LayoutRight, Memory>("right", 2, 3)));
}

SPACE_TEST(Lean, SmallPacketsCarryCellsUnrounded) {
  const auto there = to_view<Space>(std::vector{3, 0, 2}),
             here = to_view<Space>(std::vector{0, 1, 1});
  Array<Space, std::uint64_t> buffer;
  const auto sender = create_scatter_view<double, Space>("sender", 2, 2, WideCells{2});
  const auto receiver = create_scatter_view<double, Space>("receiver", 2);
  deposit<Space, double>(sender, {1, 1e-30, 0, 0, 0, 0, 2, 1e-60}, 0, 1, 2);
  EXPECT_EQ(sender.pack(there, buffer), 4 + 3 * 3U);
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
  EXPECT_TRUE(foreign({"compact", 2, LargestMagnitude{4}}, here, words));
  EXPECT_TRUE(refuses<std::runtime_error>([&] { receiver.pack(there, buffer); }, {"out of range"}));

  const ScatterOn<Space> compact("compact", 4, LargestMagnitude{4});
  deposit<Space, double>(compact, {1, 2, 3, 4}, 0, 1);
  compact.pack(there, buffer);
  compact.add_packed(here, buffer);
  EXPECT_EQ(drained<Space>(compact), (std::vector<double>{5, 6, 3, 4}));
}

}  // namespace
