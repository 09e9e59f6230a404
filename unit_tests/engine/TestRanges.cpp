#include <algorithm>

#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using Kokkos::Iterate;
using ReduceX::ExactSum;

SPACE_SUITE(Ranges);

struct Up {};
struct Down {};
struct Tagged {
  KOKKOS_FUNCTION void operator()(Up /*tag*/, int i, double& sum) const { sum += i; }
  KOKKOS_FUNCTION void operator()(const Down& /*tag*/, int i, int j,
                                  ReduceX::Superaccumulator<double>& sum) const {
    sum -= i * j;
  }
};

SPACE_TEST(Ranges, WorkTagsAndLaunchBounds) {
  double sum = 0;
  Kokkos::parallel_reduce(Kokkos::RangePolicy<Space, Up, Kokkos::LaunchBounds<96, 2>>(10, 1001),
                          Tagged{}, ExactSum<double>(sum));
  EXPECT_EQ(sum, 500500 - 45);
  EXPECT_EQ(ReduceX::last_launch().block, is_gpu<Space> ? 96 : 0);
  Kokkos::parallel_reduce(Kokkos::MDRangePolicy<Space, Down, Kokkos::Rank<2>>({1, 1}, {101, 11}),
                          Tagged{}, ExactSum<double>(sum));
  EXPECT_EQ(sum, -5050 * 55);
}

/// Counts the calls, and sums each index's distance from the first.
template <class Index>
struct Distances {
  Index first;
  KOKKOS_FUNCTION void operator()(Index i, double& calls, double& sum) const {
    calls += 1;
    sum += static_cast<double>(static_cast<std::uint64_t>(i) - static_cast<std::uint64_t>(first));
  }
};

template <class Space, class Index>
void check_range(Index first, std::uint64_t count) {
  double calls = -1;
  double sum = -1;
  const auto end = static_cast<Index>(static_cast<std::uint64_t>(first) + count);
  ReduceX::parallel_reduce(Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(first, end),
                           Distances<Index>{first}, ExactSum<double>(calls), ExactSum<double>(sum));
  std::pair ordinary(-1.0, -1.0);
  ReduceX::parallel_reduce(Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(first, end),
                           Distances<Index>{first}, ordinary.first, ordinary.second);
  EXPECT_EQ(ordinary, std::pair(calls, sum)) << "from " << first;
  EXPECT_EQ(calls, static_cast<double>(count)) << "from " << first;
  EXPECT_EQ(sum, static_cast<double>(count) * (static_cast<double>(count) - 1) / 2)
      << "from " << first;
}

template <class Space, class Index>
void check_ends_of_type() {
  for (const unsigned count : {0U, 1U, 4097U, 1200001U}) {
    check_range<Space>(
        static_cast<Index>(std::numeric_limits<Index>::max() - static_cast<Index>(count)), count);
    check_range<Space>(std::numeric_limits<Index>::min(), count);
  }
}

SPACE_TEST(Ranges, ReachTheEndsOfTheirIndexType) {
  check_ends_of_type<Space, int>();
  check_ends_of_type<Space, unsigned>();
  check_ends_of_type<Space, std::int64_t>();
  check_range<Space>(-3000, 7000);
  check_range<Space>(std::int64_t{0x7fffffff} - 3000, 7000);
}

// A CPU takes seconds over these, so only the default space runs them, and under their own name.
struct MarksTheEnd {
  std::int64_t count;
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& term) const {
    term += i >= count - 5 ? 1e10 : 1;
  }
};

void check_long_range(std::int64_t count) {
  const Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>> all(0, count);
  double exact = 0;
  double tuned = 0;
  Kokkos::parallel_reduce(all, MarksTheEnd{count}, ReduceX::ExactSum<double>(exact));
  Kokkos::parallel_reduce(ReduceX::tune(all), MarksTheEnd{count}, tuned);
  EXPECT_EQ(exact, static_cast<double>(count - 5) + 5e10);
  EXPECT_EQ(tuned, exact);
}

TEST(LongRanges, MultiplesOfTheLargestIntAndBeyondTwoToTheThirtyTwo) {
  check_long_range((std::int64_t{1} << 32) + 12345);
  for (const std::int64_t times : {1, 2, 3}) {
    if (times == 1 || is_gpu<Kokkos::DefaultExecutionSpace>) check_long_range(times * 0x7fffffff);
  }
}

/// Adds the term at a point's row-major place in the box, and counts the visit.
template <class Space, int... D>
struct VisitBox {
  Kokkos::Array<std::int64_t, sizeof...(D)> lower, upper;
  Array<Space, double> terms;
  Array<Space, int> visits;

  KOKKOS_FUNCTION void operator()(decltype(D)... index, double& sum) const {
    std::int64_t flat = 0;
    ((flat = flat * (upper[D] - lower[D]) + index - lower[D]), ...);
    Kokkos::atomic_add(&visits(flat), 1);
    sum += terms(flat);
  }
};

template <class Space, Iterate Order, int... D>
void check_box(std::integer_sequence<int, D...> /*dimensions*/, std::vector<int> extents) {
  using Policy = Kokkos::MDRangePolicy<Space, Kokkos::Rank<sizeof...(D), Order, Order>,
                                       Kokkos::IndexType<int>>;
  const std::size_t count = (static_cast<std::size_t>(extents[D]) * ...);
  const auto terms = ill_conditioned<double>(count, sizeof...(D));
  const VisitBox<Space, D...> functor{{(D - 2)...},
                                      {(D - 2 + extents[D])...},
                                      to_view<Space>(terms),
                                      Array<Space, int>("visits", count)};
  const Policy policy(functor.lower, functor.upper);
  double sum = 1;
  Kokkos::parallel_reduce(policy, functor, ExactSum<double>(sum));
  EXPECT_TRUE(same_bits(sum, reference_sum(terms))) << "rank " << sizeof...(D);
  // A small grid takes the unrolled path.
  Kokkos::parallel_reduce(
      ReduceX::tune(policy, ReduceX::Occupancy::blocks(2), ReduceX::BlockSize{64}), functor,
      ExactSum<double>(sum));
  EXPECT_TRUE(same_bits(sum, reference_sum(terms))) << "rank " << sizeof...(D);
  EXPECT_EQ(to_vector(functor.visits), std::vector<int>(count, 2)) << "rank " << sizeof...(D);
}

template <class Space, int Rank>
void check_both_orders(const std::vector<int>& extents) {
  check_box<Space, Iterate::Left>(std::make_integer_sequence<int, Rank>{}, extents);
  check_box<Space, Iterate::Right>(std::make_integer_sequence<int, Rank>{}, extents);
}

SPACE_TEST(Ranges, BoxesOfEveryRankVisitEachIndexOnce) {
  check_both_orders<Space, 2>({3, 2500});
  check_both_orders<Space, 2>({64, 1});
  check_both_orders<Space, 2>({0, 9});
  check_both_orders<Space, 3>({17, 1, 300});
  check_both_orders<Space, 4>({5, 16, 7, 9});
  check_both_orders<Space, 5>({2, 3, 31, 4, 8});
  check_both_orders<Space, 6>({4, 3, 5, 2, 7, 6});
}

SPACE_TEST(Ranges, BoxesOfFloatsThatDivideIntoSlabsOrNot) {
  using Policy = Kokkos::MDRangePolicy<Space, Kokkos::Rank<3, Iterate::Left, Iterate::Left>>;
  for (const int depth : {7, 16, 31, 32, 67}) {
    const auto terms =
        ill_conditioned<float>(std::size_t{24} * 8 * static_cast<std::size_t>(depth), 1);
    const auto x = to_view<Space>(terms);
    for (const int block : {32, 50}) {
      float sum = 0;
      Kokkos::parallel_reduce(
          ReduceX::tune(Policy({0, 0, 2}, {24, 8, 2 + depth}), ReduceX::Occupancy::blocks(7),
                        ReduceX::BlockSize{block}),
          KOKKOS_LAMBDA(int i, int j, int k, float& term) {
            term += x(i + 24 * (j + 8 * (k - 2)));
          },
          ExactSum<float>(sum));
      EXPECT_TRUE(same_bits(sum, reference_sum(terms))) << depth << ", " << block;
    }
  }
}

TEST(Counts, ANegativeCountIsRefused) {
  double sum = 7;
  EXPECT_TRUE(refuses(
      [&] {
        ReduceX::parallel_reduce(-1, AddTerms<Kokkos::DefaultExecutionSpace, double>{},
                                 ExactSum<double>(sum));
      },
      {"-1", "negative"}));
  EXPECT_EQ(sum, 7);
}

}  // namespace
