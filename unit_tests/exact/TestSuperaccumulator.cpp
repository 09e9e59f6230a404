#include <ReduceX/reducer/Superaccumulator.hpp>
#include <algorithm>
#include <cmath>
#include <random>

#include "support/FloatingPointModes.hpp"
#include "support/Inputs.hpp"

namespace {

using namespace Testing;
using ReduceX::Superaccumulator;

static_assert(std::is_trivially_copyable_v<Superaccumulator<double>>);
static_assert(sizeof(Superaccumulator<double>) <= 378, "Kokkos would shrink its blocks.");

template <class T>
Superaccumulator<T> sum_of(const std::vector<T>& terms) {
  Superaccumulator<T> sum;
  for (const T term : terms) sum += term;
  return sum;
}

template <class T>
class Accumulator : public testing::Test {};
using Scalars = testing::Types<float, double>;
TYPED_TEST_SUITE(Accumulator, Scalars, );

TYPED_TEST(Accumulator, RoundsHardInputsCorrectly) {
  for (const auto& input : hard_inputs<TypeParam>()) {
    EXPECT_TRUE(same_bits(sum_of(input.terms).round(), input.sum)) << input.name;
  }
}

TYPED_TEST(Accumulator, RoundsShortRandomSumsAtEveryExponent) {
  using Limits = std::numeric_limits<TypeParam>;
  for (int top = Limits::min_exponent - Limits::digits; top < Limits::max_exponent; ++top) {
    const auto terms =
        random_terms<TypeParam>(3, top - Limits::digits - 2, top, static_cast<unsigned>(top));
    ASSERT_TRUE(same_bits(sum_of(terms).round(), reference_sum(terms))) << top;
  }
}

TYPED_TEST(Accumulator, IsTheSameForAnyOrderAndPartition) {
  std::mt19937 random(1);
  for (const auto& input : hard_inputs<TypeParam>()) {
    auto terms = input.terms;
    std::shuffle(terms.begin(), terms.end(), random);
    Superaccumulator<TypeParam> parts[3];
    for (const auto term : terms) parts[random() % 3] -= -term;
    (parts[1] += parts[2]) += parts[0];
    EXPECT_TRUE(parts[1] == sum_of(input.terms)) << input.name;
    EXPECT_TRUE(same_bits(parts[1].round(), input.sum)) << input.name;
  }
}

TYPED_TEST(Accumulator, CarriesThroughRepeatedSelfMerges) {
  for (const auto& input : hard_inputs<TypeParam>()) {
    if (input.terms.size() > 1000) continue;
    auto sum = sum_of(input.terms);
    for (int i = 0; i < 70; ++i) sum += sum;
    EXPECT_TRUE(same_bits(sum.round(), reference_sum(input.terms, 70))) << input.name;
  }
}

TYPED_TEST(Accumulator, HoldsTwoToTheEightyLargestTerms) {
  const TypeParam max = std::numeric_limits<TypeParam>::max();
  auto up = sum_of<TypeParam>({max});
  auto down = sum_of<TypeParam>({-max});
  for (int i = 0; i < 80; ++i) {
    up += up;
    down += down;
  }
  auto both = sum_of<TypeParam>({3});
  EXPECT_EQ(((both += up) += down).round(), 3);

  for (int i = 0; i < 300; ++i) down += down;
  EXPECT_EQ(down.round(), -std::numeric_limits<TypeParam>::infinity());
}

TYPED_TEST(Accumulator, ComparesExactValues) {
  const TypeParam tiny = std::numeric_limits<TypeParam>::denorm_min();
  EXPECT_TRUE(sum_of<TypeParam>({1, tiny}) != sum_of<TypeParam>({1}));
  EXPECT_TRUE(sum_of<TypeParam>({1}) != sum_of<TypeParam>({-1}));
  EXPECT_TRUE(sum_of<TypeParam>({1, tiny, -1, -tiny}) == Superaccumulator<TypeParam>());
  EXPECT_TRUE(sum_of<TypeParam>({INFINITY, 1}) == sum_of<TypeParam>({INFINITY}));
  EXPECT_TRUE(sum_of<TypeParam>({INFINITY}) != sum_of<TypeParam>({NAN}));
}

TEST(AccumulatorOfDoubles, TakesNarrowerTermsEvenUnderFlushToZero) {
  for (const auto& input : hard_inputs<float>()) {
    const double expected =
        reference_sum(std::vector<double>(input.terms.begin(), input.terms.end()));
    Superaccumulator<double> sum;
    {
      const FloatingPointMode mode(FE_UPWARD, true);
      sum += 7;
      for (const float term : input.terms) sum += term;
      sum -= 7;
    }
    EXPECT_TRUE(same_bits(sum.round(), expected)) << input.name;
  }
}

}  // namespace
