#include <ReduceX/reducer/ProductAccumulator.hpp>
#include <cmath>

#include "support/FloatingPointModes.hpp"
#include "support/Inputs.hpp"

namespace {

using namespace Testing;
using ReduceX::ProductAccumulator;

static_assert(std::is_trivially_copyable_v<ProductAccumulator<double>>);

template <class T>
ProductAccumulator<T> sum_of(const std::vector<T>& factors) {
  ProductAccumulator<T> sum;
  for (std::size_t i = 0; i < factors.size(); i += 2) sum.add_product(factors[i], factors[i + 1]);
  return sum;
}

template <class T>
class Products : public testing::Test {};
using Scalars = testing::Types<float, double>;
TYPED_TEST_SUITE(Products, Scalars, );

TYPED_TEST(Products, HardInputsRoundCorrectlyInAnyMode) {
  for (const auto& input : hard_products<TypeParam>()) {
    TypeParam sum = 0;
    TypeParam root = 0;
    {
      const FloatingPointMode mode(FE_UPWARD, true);
      sum = sum_of(input.terms).round();
      root = sum_of(input.terms).round_sqrt();
    }
    EXPECT_TRUE(same_bits(sum, input.sum)) << input.name;
    EXPECT_TRUE(same_bits(root, reference_root(input.terms))) << input.name;
  }
}

TYPED_TEST(Products, SumsAndRootsAtEveryExponent) {
  using Limits = std::numeric_limits<TypeParam>;
  for (int top = Limits::min_exponent - Limits::digits; top < Limits::max_exponent; ++top) {
    const auto x = random_terms<TypeParam>(4, top - 3, top, static_cast<unsigned>(top));
    ASSERT_TRUE(same_bits(sum_of(x).round(), reference_dot(x))) << top;
    ASSERT_TRUE(same_bits(sum_of(interleave(x, x)).round_sqrt(), reference_root(interleave(x, x))))
        << top;
    ASSERT_TRUE(same_bits(sum_of<TypeParam>({x[0], x[0]}).round_sqrt(), std::abs(x[0]))) << top;
  }
}

TYPED_TEST(Products, RootsAtAndBesideATie) {
  using T = TypeParam;
  const T tiny = std::numeric_limits<T>::denorm_min();
  const T half = std::numeric_limits<T>::epsilon() / 2;
  for (const T below : {T{1}, 1 + 2 * half}) {
    const T above = below + 2 * half;
    const auto root = [&](T nudge) {
      return sum_of<T>({below, below, 2 * below, half, half, half, nudge, tiny}).round_sqrt();
    };
    EXPECT_EQ(root(0), below == 1 ? below : above);
    EXPECT_EQ(root(tiny), above);
    EXPECT_EQ(root(-tiny), below);
  }
}

TYPED_TEST(Products, TermsAndOtherSumsJoinExactly) {
  for (const auto& input : hard_inputs<TypeParam>()) {
    ReduceX::Superaccumulator<TypeParam> narrow;
    ProductAccumulator<TypeParam> negated;
    for (const TypeParam term : input.terms) {
      narrow += term;
      negated -= -term;
    }
    ProductAccumulator<TypeParam> widened;
    widened += narrow;
    EXPECT_TRUE(same_bits(widened.round(), input.sum)) << input.name;
    EXPECT_TRUE(widened == negated) << input.name;
  }
}

TYPED_TEST(Products, HoldTwoToTheSixtyFourOfTheLargest) {
  const TypeParam max = std::numeric_limits<TypeParam>::max();
  auto up = sum_of<TypeParam>({max, max, 0x1p-60F, 1});
  auto down = sum_of<TypeParam>({-max, max});
  for (int i = 0; i < 64; ++i) {
    up += up;
    down += down;
  }
  EXPECT_EQ((up += down).round(), 16);
}

}  // namespace
