#include <Kokkos_Core.hpp>

// Defined before ReduceX's header, so it sees none of ReduceX's overloads.
template <class... Arguments>
void reduce_from_earlier_template(Arguments&&... arguments) {
  Kokkos::parallel_reduce(arguments...);
}

#include "support/Reducers.hpp"
#include "support/Spaces.hpp"

namespace {

using namespace Testing;

SPACE_SUITE(Reducers);

constexpr int count = 30011;

template <class Space>
auto tuned(int length = count) {
  return ReduceX::tune(Kokkos::RangePolicy<Space>(0, length));
}

template <class Space>
bool ran_on_our_engine() {
  return ReduceX::last_launch().engine == engine_of<Space>;
}

struct Builtins {
  using Extremes = Kokkos::MinMaxScalar<int>;
  KOKKOS_FUNCTION void operator()(int i, double& product, Extremes& extremes, int& all, int& any,
                                  unsigned& common, std::uint16_t& seen) const {
    product *= i % 3000 == 0 ? -2 : 1;
    if (pattern(i) < extremes.min_val) extremes.min_val = pattern(i);
    if (pattern(i) > extremes.max_val) extremes.max_val = pattern(i);
    all = all != 0 && i != 20000 ? 1 : 0;
    any = any != 0 || i == 777 ? 1 : 0;
    common &= ~(i % 1000 == 0 ? 1U << i / 1000 % 8 : 0U);
    seen |= static_cast<std::uint16_t>(i % 5000 == 0 ? 1 << i / 5000 : 0);
  }
};

SPACE_TEST(Reducers, BuiltinOnesShareOneCall) {
  double product = 0;
  Builtins::Extremes extremes{};
  int all = 1;
  int any = 0;
  unsigned common = 0;
  std::uint16_t seen = 0;
  Kokkos::parallel_reduce(tuned<Space>(), Builtins{}, Kokkos::Prod<double>(product),
                          Kokkos::MinMax<int>(extremes), Kokkos::LAnd<int>(all),
                          Kokkos::LOr<int>(any), Kokkos::BAnd<unsigned>(common),
                          Kokkos::BOr<std::uint16_t>(seen));
  EXPECT_TRUE(ran_on_our_engine<Space>());
  // The identity of BAnd is Kokkos's to give, and some development versions give 0.
  EXPECT_EQ(std::tuple(product, extremes.min_val, extremes.max_val, all, any, common, seen),
            std::tuple(-2048.0, -500, 523, 0, 1,
                       Kokkos::reduction_identity<unsigned>::band() & ~0xffU, std::uint16_t{0x7f}));
}

SPACE_TEST(Reducers, AnEarlierTemplateReachesTheEngineToo) {
  std::tuple<double, int, float> values;
  auto& [sum, least, most] = values;
  reduce_from_earlier_template(tuned<Space>(), SumMinMax{}, sum, Kokkos::Min<int>(least),
                               Kokkos::Max<float>(most));
  EXPECT_EQ(values, SumMinMax::expected(count));
  EXPECT_TRUE(ran_on_our_engine<Space>());
}

SPACE_TEST(Reducers, ALoneMinimumIsFoundAtEveryPlace) {
  for (int place = 0; place < 9; ++place) {
    double least = 0;
    Kokkos::parallel_reduce(
        tuned<Space>(9),
        KOKKOS_LAMBDA(int i, double& value) {
          const double own = i == place ? -1 : i;
          if (own < value) value = own;
        },
        Kokkos::Min<double>(least));
    EXPECT_EQ(least, -1) << place;
  }
}

struct Ties {
  using One = Kokkos::ValLocScalar<double, int>;
  using Both = Kokkos::MinMaxLocScalar<float, int>;

  // Locations fall as the index rises, so a thread's first extreme is not its lowest.
  KOKKOS_FUNCTION void operator()(int i, One& least, One& most, Both& both) const {
    const int location = count - 1 - i;
    const auto value = static_cast<float>((location + 3) % 7);
    if (value < least.val) least.val = value, least.loc = location;
    if (value > most.val) most.val = value, most.loc = location;
    if (value < both.min_val) both.min_val = value, both.min_loc = location;
    if (value > both.max_val) both.max_val = value, both.max_loc = location;
  }
  template <class Member, class = decltype(std::declval<Member>().league_rank())>
  KOKKOS_FUNCTION void operator()(const Member& team, One& least, One& most, Both& both) const {
    (*this)(team.league_rank(), least, most, both);
  }
};

template <class Policy>
void check_ties(const Policy& policy) {
  Ties::One least{};
  Ties::One most{};
  Ties::Both both{};
  Kokkos::parallel_reduce(policy, Ties{}, Kokkos::MinLoc<double, int>(least),
                          Kokkos::MaxLoc<double, int>(most), Kokkos::MinMaxLoc<float, int>(both));
  EXPECT_EQ(std::tuple(least.val, least.loc, most.val, most.loc), std::tuple(0.0, 4, 6.0, 3));
  EXPECT_EQ(std::tuple(both.min_val, both.min_loc, both.max_val, both.max_loc),
            std::tuple(0.F, 4, 6.F, 3));
}

SPACE_TEST(Reducers, TiesGoToTheLowestLocation) {
  check_ties(tuned<Space>());
  check_ties(ReduceX::tune(Kokkos::TeamPolicy<Space>(count, 1)));
  EXPECT_EQ(ReduceX::last_launch().engine, ReduceX::Engine::kokkos);
}

struct Mean {};
template <class Space>
struct MeanIntoView {
  using value_type = double;
  Cell<Space, double> mean;
  KOKKOS_FUNCTION void operator()(Mean /*tag*/, int i, double& sum) const { sum += i; }
  KOKKOS_FUNCTION void init(Mean /*tag*/, double& sum) const { sum = 0; }
  KOKKOS_FUNCTION void join(Mean /*tag*/, double& sum, const double& other) const { sum += other; }
  KOKKOS_FUNCTION void final(Mean /*tag*/, double& sum) const { mean() = sum /= count; }
};

SPACE_TEST(Reducers, FinalRunsOnceWhereTheKernelDoes) {
  const auto policy =
      ReduceX::tune(Kokkos::RangePolicy<Space, Mean>(0, count), ReduceX::Finish::host);
  const MeanIntoView<Space> functor{Cell<Space, double>("mean")};
  double mean = 0;
  reduce_from_earlier_template(policy, functor, mean);
  EXPECT_EQ(mean, (count - 1) / 2.0);
  for (const bool through_kokkos : {false, true}) {
    Kokkos::deep_copy(functor.mean, 0);
    through_kokkos ? Kokkos::parallel_reduce(policy, functor)
                   : ReduceX::parallel_reduce(policy, functor);
    EXPECT_EQ(value_of(functor.mean), mean);
  }
}

template <class Space>
struct GreatestDivisor {
  using reducer = GreatestDivisor;
  using value_type = int;
  using result_view_type = Cell<Space, int>;
  result_view_type result;

  KOKKOS_FUNCTION void init(int& value) const { value = 0; }
  KOKKOS_FUNCTION void join(int& value, const int& other) const {
    for (int rest = other; rest != 0;) {
      const int next = value % rest;
      value = rest;
      rest = next;
    }
  }
  KOKKOS_FUNCTION int& reference() const { return result(); }
  KOKKOS_FUNCTION result_view_type view() const { return result; }
};

SPACE_TEST(Reducers, AUsersReducerIntoAView) {
  const GreatestDivisor<Space> reducer{Cell<Space, int>("divisor")};
  const auto functor = KOKKOS_LAMBDA(int i, int& value) {
    reducer.join(value, i == 12345 ? 18 : 12 * i);
  };
  Kokkos::parallel_reduce(tuned<Space>(), functor, reducer);
  EXPECT_EQ(value_of(reducer.result), 6);
  EXPECT_TRUE(ran_on_our_engine<Space>());
  Kokkos::parallel_reduce(tuned<Space>(0), functor, reducer);
  EXPECT_EQ(value_of(reducer.result), 0);
}

SPACE_TEST(Reducers, ArraysOfRunTimeLength) {
  for (const unsigned length : {0U, 1U, 7U, 600U}) {
    const ColumnSums functor{length};
    std::vector<std::int64_t> sums(length, 9);
    Kokkos::parallel_reduce(tuned<Space>(1000), functor, sums.data());
    EXPECT_EQ(sums, functor.expected(1000));
    EXPECT_TRUE(ran_on_our_engine<Space>());
    const Array<Space, std::int64_t> view("sums", length);
    ReduceX::parallel_reduce(range<Space>(1000), functor, view);
    EXPECT_EQ(to_vector(view), sums);
  }
  const Array<Space, std::int64_t> too_short("sums", 3);
  EXPECT_TRUE(refuses([&] { ReduceX::parallel_reduce(range<Space>(9), ColumnSums{4}, too_short); },
                      {"value_count is 4", "only 3"}));
}

SPACE_TEST(Reducers, ExactAndOrdinaryResultsMixOnHostAndDevice) {
  const auto terms = ill_conditioned<double>(count, 5);
  const auto view = to_view<Space>(terms);
  const auto functor = KOKKOS_LAMBDA(int i, double& first, int& calls,
                                     ReduceX::Superaccumulator<double>& second, int& last) {
    first += view(i);
    ++calls;
    second -= view(i);
    if (i > last) last = i;
  };
  double first = 0;
  int last = 0;
  const Cell<Space, int> calls("calls");
  const Cell<Space, double> second("second");
  const auto check = [&] {
    EXPECT_TRUE(same_bits(std::exchange(first, 0), reference_sum(terms)));
    EXPECT_TRUE(same_bits(value_of(second), -reference_sum(terms)));
    EXPECT_EQ(std::pair(value_of(calls), std::exchange(last, 0)), std::pair(count, count - 1));
    Kokkos::deep_copy(calls, 0);
    Kokkos::deep_copy(second, 0);
  };
  const Kokkos::Sum<int, typename Space::memory_space> into_calls(calls);
  const ReduceX::ExactSum<double, Space> into_second(second);
  Kokkos::parallel_reduce(range<Space>(count), functor, ReduceX::ExactSum<double>(first),
                          into_calls, into_second, Kokkos::Max<int>(last));
  check();
  reduce_from_earlier_template(tuned<Space>(), functor, ReduceX::ExactSum<double>(first),
                               into_calls, into_second, Kokkos::Max<int>(last));
  check();
  ReduceX::parallel_reduce(range<Space>(count), functor, ReduceX::ExactSum<double>(first), calls,
                           into_second, Kokkos::Max<int>(last));
  check();
}

namespace Users {

struct Functor {
  KOKKOS_FUNCTION void operator()(int /*i*/, double& first, double& second) const {
    first += 1, second += 2;
  }
};

// A user's functions, which match any call better than ours of the same names.
#define TRAP(name)              \
  template <class... Arguments> \
  void name(Arguments&&...) = delete;
TRAP(reduce) TRAP(dispatch) TRAP(start) TRAP(finish) TRAP(sweep) TRAP(unstage) TRAP(with_reduction)
#undef TRAP

}  // namespace Users

SPACE_TEST(Reducers, AUsersFunctionsDoNotCaptureOurCalls) {
  double first = 0;
  double second = 0;
  Kokkos::parallel_reduce(tuned<Space>(), Users::Functor{}, ReduceX::ExactSum<double>(first),
                          second);
  EXPECT_EQ(std::pair(first, second), std::pair(1.0 * count, 2.0 * count));
}

}  // namespace
