// A functor means what it means to Kokkos, and its result does not depend on the threads.

#include <cmath>
#include <memory>

#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using ReduceX::ExactSum;
using ReduceX::Superaccumulator;

SPACE_SUITE(Functors);

/// A call could reach each of these by converting its arguments. None is a hook.
struct NoHooks {
  KOKKOS_FUNCTION void init(int /*seed*/) const {}
  KOKKOS_FUNCTION void join(double /*a*/, double /*b*/) const {}
  KOKKOS_FUNCTION bool final(double& sum) const { return (sum = -1) != 0; }
  KOKKOS_FUNCTION void operator()(int /*i*/, double& sum) const { sum += 1; }
  KOKKOS_FUNCTION void operator()(int /*i*/, int /*j*/) const {}  // Nor does this take a result.
};

struct StaticHooks {
  KOKKOS_FUNCTION static void init(double& product) { product = 1; }
  KOKKOS_FUNCTION static void join(double& product, const double& other) { product *= other; }
};
struct InheritsHooks : StaticHooks {
  KOKKOS_FUNCTION void operator()(int& i, double& product) const { product *= i < 10 ? 2 : 1; }
};

struct Forwards {
  template <class Index, class Sum>
  KOKKOS_FUNCTION auto operator()(Index& i, Sum&& sum) const {
    return NoHooks{}(static_cast<int>(i), static_cast<Sum&&>(sum));
  }
};

SPACE_TEST(Functors, HooksAndSignaturesAreReadAsKokkosReadsThem) {
  const Kokkos::RangePolicy<Space, Kokkos::IndexType<int>> all(0, 3000);
  double sum = 5, product = 5, exact = 5;
  ReduceX::parallel_reduce(all, NoHooks{}, sum);
  ReduceX::parallel_reduce(all, InheritsHooks{}, product);
  ReduceX::parallel_reduce(all, Forwards{}, ExactSum<double>(exact));
  EXPECT_EQ(std::tuple(sum, product, exact), std::tuple(3000.0, 1024.0, 3000.0));
}

struct CountJoins {
  using value_type = int;
  template <class Index>
  KOKKOS_FUNCTION void operator()(const Index& /*i*/, int& /*joins*/) const {}
  KOKKOS_FUNCTION void init(int& joins) const { joins = 0; }
  KOKKOS_FUNCTION void join(int& joins, const int& other) const { joins += other + 1; }
  KOKKOS_FUNCTION void final(int& joins) const { joins += 1000; }
};

SPACE_TEST(Functors, AnEmptyRangeJoinsNothing) {
  for (const auto& occupancy : {ReduceX::Occupancy::automatic(), ReduceX::Occupancy::blocks(9)}) {
    int joins = -1;
    ReduceX::parallel_reduce(ReduceX::tune(range<Space>(0), occupancy), CountJoins{}, joins);
    EXPECT_EQ(joins, 1000);
  }
  if constexpr (is_gpu<Space>) {
    const Cell<Space, int> joins("joins");
    ReduceX::parallel_reduce(Kokkos::TeamPolicy<Space>(0, 1), CountJoins{}, joins);
    EXPECT_EQ(value_of(joins), 1000);
  }
}

/// Leaves NaN at two indices. The next call replaces it, as the conditional operator does.
struct LeavesNan {
  int place;
  using Both = Kokkos::MinMaxScalar<float>;
  using Located = Kokkos::ValLocScalar<double, int>;

  KOKKOS_FUNCTION double at(int i) const {
    return i == place || i == place + 400 ? NAN : double(i);
  }
  KOKKOS_FUNCTION void operator()(int i, double& most) const { most = most > at(i) ? most : at(i); }
  KOKKOS_FUNCTION void operator()(int i, Both& both, Located& least) const {
    const auto x = static_cast<float>(at(i));
    both.min_val = both.min_val < x ? both.min_val : x;
    if (x > both.max_val) both.max_val = x;
    if (!(x >= least.val)) least.val = x, least.loc = i;
  }
};

SPACE_TEST(Functors, ANanInAnExtremeWinsOnAnyThread) {
  using ReduceX::Finish;
  for (const int place : {0, 1, 2, 3, 499, 500, 998}) {
    const auto policy = ReduceX::tune(range<Space>(999),
                                      place % 2 == 0 ? Finish::atomic_device_init : Finish::host);
    double most = 0;
    Kokkos::parallel_reduce(policy, LeavesNan{place}, Kokkos::Max<double>(most));
    LeavesNan::Both both{};
    LeavesNan::Located least{};
    Kokkos::parallel_reduce(policy, LeavesNan{place}, Kokkos::MinMax<float>(both),
                            Kokkos::MinLoc<double, int>(least));
    EXPECT_TRUE(std::isnan(most) && std::isnan(both.min_val) && std::isnan(least.val)) << place;
    EXPECT_EQ(std::pair(both.max_val, least.loc), std::pair(place == 998 ? 997.F : 998.F, place));
  }
}

SPACE_TEST(Functors, WhatACallLeavesInItsAccumulatorIsItsShare) {
  const auto terms = ill_conditioned<double>(9000, 6);
  const auto x = to_view<Space>(terms);
  double total = 0, products = 0;
  Kokkos::parallel_reduce(
      ReduceX::tune(range<Space>(3000), ReduceX::Occupancy::blocks(1)),
      KOKKOS_LAMBDA(int i, Superaccumulator<double>& sum,
                    ReduceX::ProductAccumulator<double>& dot) {
        Superaccumulator<double> row;
        for (int j = 0; j < 3; ++j) row += x(3 * i + j);
        sum += INFINITY;
        sum = row;
        dot += row;
        dot += dot;
      },
      ExactSum<double>(total), ExactSum<double>(products));
  EXPECT_TRUE(same_bits(total, reference_sum(terms)));
  EXPECT_TRUE(same_bits(products, reference_sum(terms, 1)));
}

template <class Policy, class Second>
double sum_of_indices(std::int64_t lower) {
  double total = 0;
  const typename Policy::point_type first{-2, lower}, last{2, lower + 4};
  Kokkos::parallel_reduce(
      Policy(first, last),
      KOKKOS_LAMBDA(int i, Second j, double& sum) { sum += static_cast<double>(i + j); },
      ExactSum<double>(total));
  return total;
}

SPACE_TEST(Functors, BoundsThatTheIndexTypeCannotHoldArriveWhole) {
  using Unsigned = Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>, Kokkos::IndexType<unsigned>>;
  if (!ReduceX::SpaceTraits<Space>::has_engine) {
    EXPECT_TRUE(refuses([] { sum_of_indices<Unsigned, int>(-2); }, {"bounds -2 and 2"}));
    return;
  }
  EXPECT_EQ((sum_of_indices<Unsigned, int>(-2)), -16);
  EXPECT_EQ((sum_of_indices<Unsigned, std::int64_t>(-2)), -16);
  EXPECT_EQ((sum_of_indices<Unsigned, std::int64_t>(std::int64_t{1} << 40)), 0x1p44 + 16);
}

struct Histogram {
  static constexpr int size = 1200000;
  double bin[size];
  KOKKOS_FUNCTION void operator+=(const Histogram& other) {
    for (int i = 0; i < size; ++i) bin[i] += other.bin[i];
  }
};

TEST(FunctorsOnHost, AValueLargerThanAStack) {
  const auto counts = std::make_unique<Histogram>();
  ReduceX::parallel_reduce(
      range<Kokkos::DefaultHostExecutionSpace>(1000),
      [](int i, Histogram& each) { each.bin[i % 10 * 133333] += 1; }, *counts);
  EXPECT_EQ(std::tuple(counts->bin[0], counts->bin[1], counts->bin[1199997]),
            std::tuple(100, 0, 100));
}

}  // namespace
