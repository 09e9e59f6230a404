#include "support/HintMatrix.hpp"
#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Hinted);

template <class Space>
struct ThroughKokkos {
  template <class F, class... Results>
  void operator()(const Hints& hints, int count, const F& functor, Results&&... results) const {
    Kokkos::parallel_reduce(tune(Kokkos::RangePolicy<Space>(0, count), hints), functor, results...);
  }
};

template <class Space>
Launch launch_with(const Hints& hints) {
  double sum = 0;
  ReduceX::parallel_reduce(
      tune(range<Space>(1 << 22), hints), KOKKOS_LAMBDA(int, double& value) { value += 1; }, sum);
  EXPECT_EQ(sum, 1 << 22);
  return last_launch();
}

template <class Space>
bool is_integrated() {
  static const bool answer = launch_with<Space>({}).result_memory == ResultMemory::unified;
  return answer;
}

template <class Space>
void check_combinations(int block, const Occupancy& occupancy, std::initializer_list<int> counts,
                        bool all_waits = is_gpu<Space>) {
  const auto terms = ill_conditioned<double>(static_cast<std::size_t>(std::max(counts)) + 1, 6);
  const auto view = to_view<Space>(terms);
  for (const int count : counts) {
    const Shapes shapes(ThroughKokkos<Space>{}, terms, view.data(), count);
    for (Hints hints : hint_combinations(all_waits, is_integrated<Space>())) {
      hints.set(occupancy);
      if (block != 0) hints.set(BlockSize{block});
      SCOPED_TRACE(describe(hints, count));
      shapes.check_with_atomics(
          hints, is_gpu<Space> ? expect_hints_took_effect : +[](const Hints&) {
            EXPECT_EQ(last_launch().engine, engine_of<Space>);
          });
      shapes.check_others(hints);
    }
  }
}

SPACE_TEST(Hinted, SmallCasesUnderEveryCombination) {
  check_combinations<Space>(33, Occupancy::blocks(3), {0, 1000});
}

SPACE_TEST(Hinted, EdgesOfBlocksAndGridsUnderEveryCombination) {
  for (const int b : {1, 33, 100, 256}) {
    check_combinations<Space>(b, Occupancy::blocks(3),
                              {1, b - 1, b + 1, 6 * b, 6 * b + 1, 24 * b - 1, 24 * b, 56 * b + 1});
    if (!is_gpu<Space>) return;
    check_combinations<Space>(b, Occupancy::max(), {b, 2 * b, 5000 * b / 16 + 1});
  }
  for (const Occupancy& occupancy :
       {Occupancy::automatic(), Occupancy::fraction(1, 2).offset(1), Occupancy::avoid_max()}) {
    check_combinations<Space>(0, occupancy, {600001});
  }
}

SPACE_TEST(Hinted, ThousandsOfSmallBlocks) {
  if (!is_gpu<Space>) GTEST_SKIP() << "A host space has no grid.";
  check_combinations<Space>(2, Occupancy::blocks(9000), {20001}, /*all_waits=*/false);
}

// Too slow for an emulated GPU.
TEST(LongRanges, ThousandsOfBlocksUnderEveryCombination) {
  using Space = Kokkos::DefaultExecutionSpace;
  if (!is_gpu<Space>) GTEST_SKIP() << "A host space has no grid.";
  check_combinations<Space>(0, Occupancy::blocks(9000), {600001});
}

SPACE_TEST(Hinted, OccupancySetsTheGrid) {
  if (!is_gpu<Space>) GTEST_SKIP() << "A host space has no grid.";
  std::tuple<int, int, int, std::int64_t> asked;
  const auto custom =
      Occupancy::custom([&](int processors, int each, int block, std::int64_t length) {
        asked = {processors, each, block, length};
        return 77;
      });
  const auto grid = [](const Occupancy& occupancy) {
    return launch_with<Space>({occupancy, 256, {}, {}, {}, {}}).grid;
  };
  EXPECT_EQ(grid(custom), 77);
  const auto [processors, each, block, length] = asked;
  EXPECT_EQ(std::tuple(each, block, length),
            std::tuple(last_launch().blocks_per_multiprocessor, 256, 1 << 22));
  EXPECT_EQ(grid(Occupancy::max()), processors * each);
  EXPECT_EQ(grid(Occupancy::fraction(1, 2).offset(1)), processors * (each / 2 + 1));
  EXPECT_EQ(grid(Occupancy::blocks(5)), 5);

  const auto quarter = Kokkos::Experimental::prefer(tune(range<Space>(1 << 22), BlockSize{256}),
                                                    Kokkos::Experimental::DesiredOccupancy(25));
  double sum = 0;
  Kokkos::parallel_reduce(quarter, KOKKOS_LAMBDA(int, double& value) { value += 1; }, sum);
  EXPECT_EQ(last_launch().block, 256);
  EXPECT_EQ(last_launch().grid, processors * (last_launch().blocks_per_multiprocessor / 4));
}

SPACE_TEST(Hinted, InvalidHintsThrowBeforeAnythingRuns) {
  const Cell<Space, int> calls("calls");
  const auto functor = KOKKOS_LAMBDA(int, double&) { calls() = 1; };
  double sum = 7;
  const auto run = [&](const auto& hint) {
    return
        [&, hint] { Kokkos::parallel_reduce("bad", tune(range<Space>(99), hint), functor, sum); };
  };
  EXPECT_TRUE(refuses(run(Occupancy::custom([](int, int, int, std::int64_t) { return 0; })),
                      {"custom", "returned 0", "allowed"}));
  if (is_gpu<Space>) {
    EXPECT_TRUE(refuses(run(BlockSize{2048}), {"\"bad\"", "2048", "1 to 1024"}));
    if (!is_integrated<Space>()) {
      EXPECT_TRUE(refuses(run(ResultMemory::unified), {"unified", "allowed"}));
    }
  }
  EXPECT_EQ(std::pair(sum, value_of(calls)), std::pair(7.0, 0));
  launch_with<Space>({});
}

SPACE_TEST(Hinted, DefaultsChangeAtRunTime) {
  using Traits = SpaceTraits<Space>;
  const Hints before = Traits::defaults();
  Traits::set_defaults(BlockSize{96}, Fence::device, Finish::last_block);
  Traits::set_defaults(Kind::exact, BlockSize{64});
  EXPECT_EQ(Traits::defaults().block_size, 96);
  EXPECT_EQ(Traits::defaults(Kind::exact).block_size, 64);
  EXPECT_NE(Traits::defaults(Kind::loop).block_size, 96);
  if (is_gpu<Space>) {
    EXPECT_EQ(launch_with<Space>({}).fence, Fence::device);
    EXPECT_EQ(last_launch().block, 96);
    EXPECT_EQ(launch_with<Space>({{}, 128, {}, {}, {}, {}}).block, 128);
  }
  Traits::reset_defaults();
  EXPECT_EQ(Traits::defaults().block_size, before.block_size);
}

SPACE_TEST(Hinted, ParallelForTakesThePolicy) {
  const Array<Space, int> visits("visits", 7000);
  const auto policy =
      tune(range<Space>(7000), Occupancy::blocks(3), BlockSize{33}).set_chunk_size(8);
  Kokkos::parallel_for("flat", policy, KOKKOS_LAMBDA(int i) { visits(i) += 1; });
  const Launch launch = last_loop_launch();
  EXPECT_EQ(std::pair(launch.grid, launch.block),
            is_gpu<Space> ? std::pair(std::int64_t{3}, 33) : std::pair(std::int64_t{0}, 0));
  Kokkos::parallel_for(
      tune(Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>>({0, 0}, {70, 100})),
      KOKKOS_LAMBDA(int i, int j) { visits(100 * i + j) += 10; });
  using Teams = Kokkos::TeamPolicy<Space>;
  Kokkos::parallel_for(
      tune(Teams(7000, 1)).set_scratch_size(0, Kokkos::PerTeam(64)),
      KOKKOS_LAMBDA(const typename Teams::member_type& team) {
        visits(team.league_rank()) += team.team_shmem().get_shmem(64) != nullptr ? 100 : 0;
      });
  EXPECT_EQ(to_vector(visits), std::vector<int>(7000, 111));
}

}  // namespace
