#include "Record.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Scans);

#ifdef KOKKOS_ENABLE_CUDA
constexpr bool has_large_shared = true;
#else
constexpr bool has_large_shared = false;
#endif
template <class T>
constexpr std::size_t tile_of = 256 * Impl::Scan::run_length<T>(has_large_shared);
constexpr std::size_t gpu_tile = tile_of<double>;

template <class Space, class T, class... Each>
void check(const ScanInput<T>& input, const Each&... hints) {
  SCOPED_TRACE(input.name + " of " + std::to_string(input.terms.size()));
  const Record<Space, T> record(input.terms);
  T total = 7;
  Kokkos::parallel_scan("scan", tune(range<Space>(input.terms.size()), hints...), record,
                        ExactSum<T>(total));
  EXPECT_TRUE(same_bits(total, input.prefixes.back()));
  EXPECT_TRUE(record.saw(input.exclusive()));
}

SPACE_TEST(Scans, EveryPrefixOfEveryKindOfData) {
  for (const auto& input : scan_inputs<double>(5 * gpu_tile + 77)) check<Space>(input);
  for (const auto& input : scan_inputs<float>(5 * tile_of<float> + 77)) check<Space>(input);
}

SPACE_TEST(Scans, HardInputs) {
  for (const auto& input : hard_scans<double>(1025, 3)) check<Space>(input, BlockSize{64});
  for (const auto& input : hard_scans<float>(1025, 3)) check<Space>(input, BlockSize{64});
}

template <class Space, class T>
void check_edges() {
  constexpr std::size_t tile = tile_of<T>, chunk = Impl::Scan::shortest_chunk;
  const auto all = scan_inputs<T>(2 * std::max(chunk, tile) + 1, {"ordinary", "120 binades"});
  for (const std::size_t edge :
       {std::size_t{1}, Impl::Host::max_batch, tile / 8, tile / 4, tile, 2 * tile, 2 * chunk}) {
    for (const std::size_t count : {edge - 1, edge, edge + 1}) {
      for (const auto& input : all) check<Space>(input.head(count));
    }
  }
}

SPACE_TEST(Scans, LengthsAroundEachBatchTileAndChunk) {
  check_edges<Space, float>();
  check_edges<Space, double>();
}

SPACE_TEST(Scans, SmallBlocksLookFarBackUnderEachOccupancy) {
  const auto all =
      scan_inputs<double>(70 * gpu_tile / 4, {"ordinary", "one tiny term", "120 binades"});
  for (const auto& occupancy :
       {Occupancy::max(), Occupancy::blocks(1), Occupancy::blocks(7), Occupancy::blocks(90)}) {
    for (const auto& input : all) check<Space>(input, occupancy, BlockSize{64});
  }
  EXPECT_EQ(last_launch().engine, engine_of<Space>);
  if (is_gpu<Space>) {
    EXPECT_EQ(last_launch().grid, 90);
    EXPECT_EQ(last_launch().block, 64);
    EXPECT_TRUE(refuses([&] { check<Space>(all[0], BlockSize{33}); },
                        {"parallel_scan \"scan\"", "BlockSize is 33"}));
  }
  check<Space>(all[2], BlockSize{192}, Wait::poll, ResultMemory::pinned);
  check<Space>(all[0], ResultMemory::device_copy);
  for (int trial = 0; trial < 12; ++trial) check<Space>(all[0].head(2 * gpu_tile), Autotune{});
  clear_tuning();
}

SPACE_TEST(Scans, TotalsInViewsAndUnrounded) {
  using Sum = Superaccumulator<double>;
  for (const auto& input : scan_inputs<double>(gpu_tile + 9)) {
    SCOPED_TRACE(input.name);
    const auto count = static_cast<int>(input.terms.size());
    const auto record = [&] { return Record<Space, double>(input.terms); };
    const Cell<Space, double> rounded("rounded");
    ExactSum<double, Space> named(rounded);
    Kokkos::parallel_scan(input.terms.size(), record(), named);
    EXPECT_EQ(last_launch().asynchronous, is_gpu<Space>);
    EXPECT_TRUE(same_bits(value_of(rounded), input.prefixes.back()));

    Sum expected, on_host = 7.0;
    for (const double term : input.terms) expected += term;
    const Cell<Space, Sum> unrounded("unrounded");
    Kokkos::parallel_scan("scan", count, record(), ExactSum<double>(on_host));
    parallel_scan(count, record(), ExactSum<double, Space>(unrounded));
    EXPECT_TRUE(on_host == expected);
    EXPECT_TRUE(value_of(unrounded) == expected);
  }
}

SPACE_TEST(Scans, ViewsApartInPlaceAndStrided) {
  for (const auto& input : scan_inputs<double>(gpu_tile + 9)) {
    SCOPED_TRACE(input.name);
    const auto in = to_view<Space>(input.terms), out = to_view<Space>(input.terms);
    exclusive_sum(Space(), Array<Space, const double>(in), out);
    EXPECT_TRUE(same_bits(to_vector(out), input.exclusive()));
    inclusive_sum(in, in);
    EXPECT_TRUE(same_bits(to_vector(in), input.inclusive()));
  }
  const auto input = scan_inputs<float>(gpu_tile + 9, {"ordinary"})[0];
  const auto both = to_view<Space>(interleave(input.terms, input.terms));
  const Kokkos::View<float**, Kokkos::LayoutRight, typename Space::memory_space> table(
      both.data(), input.terms.size(), 2);
  const auto left = Kokkos::subview(table, Kokkos::ALL, 0),
             right = Kokkos::subview(table, Kokkos::ALL, 1);
  inclusive_sum(Space(), left, right);
  exclusive_sum(left, left);
  EXPECT_TRUE(same_bits(to_vector(both), interleave(input.exclusive(), input.inclusive())));
}

SPACE_TEST(Scans, BadInputThrowsAndWritesNothing) {
  const std::vector<double> values{1, 2, 3, 4, 5};
  const auto all = to_view<Space>(values);
  const auto part = [&](int from, int to) {
    return Array<Space, double>(all, std::pair(from, to));
  };
  EXPECT_TRUE(refuses([&] { inclusive_sum(part(0, 2), part(2, 5)); },
                      {"inclusive_sum", "has 2", "output 3"}));
  EXPECT_TRUE(
      refuses([&] { exclusive_sum(part(0, 4), part(1, 5)); }, {"exclusive_sum", "overlap"}));
  inclusive_sum(part(0, 0), Array<Space, double>());
  EXPECT_EQ(to_vector(all), values);

  const Record<Space, double> record(values);
  double total = 0;
  ProductAccumulator<double> products;
  EXPECT_TRUE(
      refuses([&] { Kokkos::parallel_scan(-1, record, ExactSum<double>(total)); }, {"negative"}));
  EXPECT_TRUE(
      refuses([&] { parallel_scan(5, record, ExactSum<double>(products)); }, {"Superaccumulator"}));
  EXPECT_TRUE(
      refuses([&] { parallel_scan(5, record, ExactSum<double, Space>(Cell<Space, double>())); },
              {"not allocated"}));
  EXPECT_EQ(to_vector(record.values), values);
}

struct Tag {};

/// Term i is i, from a start below zero. It is too large to be a kernel's argument.
template <class Space>
struct Tagged {
  Array<Space, double> prefixes;
  char ballast[5000];
  KOKKOS_FUNCTION void operator()(Tag /*tag*/, int i, double& sum, bool final) const {
    if (final) prefixes(i + 3) = sum;
    sum += i + ballast[4999];
  }
};

SPACE_TEST(Scans, ATagAStartBelowZeroAndALargeFunctor) {
  const Tagged<Space> functor{Array<Space, double>("prefixes", 6), {}};
  double total = 0;
  Kokkos::parallel_scan(Kokkos::RangePolicy<Space, Tag, Kokkos::IndexType<int>>(-3, 3), functor,
                        ExactSum<double>(total));
  EXPECT_EQ(to_vector(functor.prefixes), (std::vector<double>{0, -3, -5, -6, -6, -5}));
  EXPECT_EQ(total, -3);
}

TEST(ScansWithNoEngine, EveryPrefix) {
  using Space = Kokkos::DefaultHostExecutionSpace;
  for (const auto& input : scan_inputs<double>(500)) {
    for (const bool inclusive : {false, true}) {
      const Record<Space, double> record(input.terms);
      double total = 7;
      Impl::Scan::in_kokkos<double>(Space(), Impl::Domain<int, int, 1, true>{{0}, {500}, 500},
                                    record, inclusive, ExactSum<double>(total).impl_output());
      EXPECT_TRUE(record.saw(inclusive ? input.inclusive() : input.exclusive())) << input.name;
      EXPECT_TRUE(same_bits(total, input.prefixes.back())) << input.name;
    }
  }
}

/// Each term is 1 + 2^-30, so prefix i is a whole number of 2^-30 that a conversion rounds.
struct CheckEachPrefix {
  Cell<Kokkos::DefaultExecutionSpace, int> wrong;
  KOKKOS_FUNCTION static double prefix(std::int64_t i) {
    return static_cast<double>((i << 30) + i) * 0x1p-30;
  }
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum, bool final) const {
    if (final && sum != prefix(i)) Kokkos::atomic_exchange(&wrong(), 1);
    sum += 1 + 0x1p-30;
  }
};

TEST(LongRanges, EveryPrefixOfAScanPastTwoToThe31) {
  using Space = Kokkos::DefaultExecutionSpace;
  const std::int64_t count = (std::int64_t{1} << (is_gpu<Space> ? 32 : 31)) + 12345;
  const CheckEachPrefix functor{Cell<Space, int>("wrong")};
  double total = 0;
  Kokkos::parallel_scan(Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>(0, count), functor,
                        ExactSum<double>(total));
  EXPECT_EQ(total, functor.prefix(count));
  EXPECT_EQ(value_of(functor.wrong), 0);
}

}  // namespace
