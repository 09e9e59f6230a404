#include <algorithm>
#include <random>

#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using ReduceX::ExactSum;
using ReduceX::Superaccumulator;

SPACE_SUITE(Exact);

template <class Space, class T>
void check_inputs(const std::vector<Input<T>>& inputs) {
  const Cell<Space, T> on_device("result");
  for (const Input<T>& input : inputs) {
    const auto terms = to_view<Space>(input.terms);
    T sum = 5;
    Kokkos::parallel_reduce("sum", terms.size(), AddTerms<Space, T>{terms}, ExactSum<T>(sum));
    EXPECT_TRUE(same_bits(sum, input.sum)) << input.name;

    // Three terms a call, so that the accumulator's words are used too.
    const std::size_t count = terms.size();
    Kokkos::deep_copy(on_device, 5);
    ReduceX::parallel_reduce(
        range<Space>((count + 2) / 3),
        KOKKOS_LAMBDA(std::size_t i, Superaccumulator<T>& all) {
          for (std::size_t k = 3 * i; k < 3 * i + 3 && k < count; ++k) all += terms(k);
        },
        ExactSum<T, Space>(on_device));
    EXPECT_TRUE(same_bits(value_of(on_device), input.sum)) << input.name << ", accumulator form";
  }
}

SPACE_TEST(Exact, HardInputs) {
  check_inputs<Space>(hard_inputs<float>());
  check_inputs<Space>(hard_inputs<double>());
}

SPACE_TEST(Exact, PublicCases) {
  const auto floats = public_cases<float>("sum");
  const auto doubles = public_cases<double>("sum");
  if (!floats || !doubles) GTEST_SKIP() << "The public cases are not in ../shared.";
  EXPECT_GT(floats->size() + doubles->size(), 100U);
  check_inputs<Space>(*floats);
  check_inputs<Space>(*doubles);
}

SPACE_TEST(Exact, SameBitsForAnyOrderOfManyTerms) {
  auto terms = ill_conditioned<double>(is_gpu<Space> ? 3000001 : 100001, 1);
  const double expected = reference_sum(terms);
  for (int order = 0; order < 3; ++order) {
    if (order == 1) std::sort(terms.begin(), terms.end());
    if (order == 2) std::shuffle(terms.begin(), terms.end(), std::mt19937(2));
    const AddTerms<Space, double> functor{to_view<Space>(terms)};
    double sum = 0;
    Kokkos::parallel_reduce(terms.size(), functor, ExactSum<double>(sum));
    EXPECT_TRUE(same_bits(sum, expected));
    ReduceX::parallel_reduce(
        Kokkos::RangePolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>>(0, terms.size()), functor,
        ExactSum<double>(sum));
    EXPECT_TRUE(same_bits(sum, expected));
  }
}

SPACE_TEST(Exact, UnroundedResultsAddUpAcrossLaunches) {
  const auto terms = ill_conditioned<double>(9000, 3);
  const AddTerms<Space, double> functor{to_view<Space>(terms)};
  Superaccumulator<double> total;
  Superaccumulator<double> part;
  part += 1e300;  // To be overwritten.
  Kokkos::parallel_reduce(Kokkos::RangePolicy<Space>(0, 1234), functor, ExactSum<double>(part));
  total += part;
  const Cell<Space, Superaccumulator<double>> on_device("part");
  Kokkos::parallel_reduce(Kokkos::RangePolicy<Space>(1234, 9000), functor,
                          ExactSum<double, Space>(on_device));
  total += value_of(on_device);
  EXPECT_TRUE(same_bits(total.round(), reference_sum(terms)));

  const Kokkos::View<double, Kokkos::HostSpace> on_host("result");
  ReduceX::parallel_reduce("host view", 9000, functor, ExactSum<double>(on_host));
  EXPECT_TRUE(same_bits(on_host(), total.round()));
}

SPACE_TEST(Exact, EachCallStartsFromZeroAndLeavesOneTerm) {
  double sum = 0;
  Kokkos::parallel_reduce(
      range<Space>(5000),
      KOKKOS_LAMBDA(int, double& term) {
        term += 1;
        term *= 3;
      },
      ExactSum<double>(sum));
  EXPECT_EQ(sum, 15000);
}

SPACE_TEST(Exact, LongRunsCarry) {
  constexpr int doublings = is_gpu<Space> ? 27 : 21;
  double sum = 0;
  float narrow = 0;
  const double largest = 0x1.fffffffffffffp0;
  Kokkos::parallel_reduce(
      range<Space>(1U << doublings),
      KOKKOS_LAMBDA(int i, double& a, float& b) {
        a += i % 2 == 0 ? largest : -0x1.fffffffffffffp-900;
        b -= 0x1.fffffep0F;
      },
      ExactSum<double>(sum), ExactSum<float>(narrow));
  EXPECT_TRUE(
      same_bits(sum, reference_sum<double>({largest, -0x1.fffffffffffffp-900}, doublings - 1)));
  EXPECT_TRUE(same_bits(narrow, reference_sum<float>({-0x1.fffffep0F}, doublings)));
}

SPACE_TEST(Exact, RefusesAViewThatIsNotAllocated) {
  const AddTerms<Space, double> functor{};
  const ExactSum<double, Space> nowhere{Cell<Space, double>()};
  EXPECT_TRUE(refuses([&] { Kokkos::parallel_reduce(0, functor, nowhere); },
                      {"parallel_reduce", "not allocated"}));
}

}  // namespace
