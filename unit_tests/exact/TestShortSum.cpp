// The forms in which a sum is kept before it needs its wide words.

#include <ReduceX/reducer/ProductAccumulator.hpp>
#include <random>

#include "support/FloatingPointModes.hpp"
#include "support/Inputs.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

template <class T>
class Short : public testing::Test {};
using Types = testing::Types<float, double>;
TYPED_TEST_SUITE(Short, Types, );

TYPED_TEST(Short, TheModeMayChangeBetweenAnyTwoAdditions) {
  using T = TypeParam;
  std::mt19937 random(1);
  const auto in_any_mode = [&](const auto& action) {
    constexpr int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const FloatingPointMode mode(modes[random() % 4], random() % 2 == 0);
    action();
  };
  T rounded = 0;
  for (const auto& input : seam_inputs<T>(false)) {
    Superaccumulator<T> sum;
    for (const T& term : input.terms) in_any_mode([&] { sum += term; });
    in_any_mode([&] { rounded = sum.round(); });
    ASSERT_TRUE(same_bits(rounded, input.sum)) << input.name;
  }
  for (const auto& input : seam_inputs<T>(true)) {
    ProductAccumulator<T> sum;
    for (std::size_t k = 0; k < input.terms.size(); k += 2)
      in_any_mode([&] { sum.add_product(input.terms[k], input.terms[k + 1]); });
    in_any_mode([&] { rounded = sum.round(); });
    ASSERT_TRUE(same_bits(rounded, input.sum)) << input.name;
  }
}

TYPED_TEST(Short, TermsOfLikeSizeAndZerosNeverReachTheWords) {
  Superaccumulator<TypeParam> sum;
  for (const auto term : random_terms<TypeParam>(1000, -10, 10, 1)) (sum += term) += TypeParam{0};
  EXPECT_FALSE(Impl::Sums::of(sum, 0).has_words());
}

/// A GPU's form, on the host. With what it refuses and loses, it is exact, and so is what it
/// rounds.
template <class T, bool Products>
void check_few_doubles() {
  using Fixed = Impl::FixedFormat<T, Products ? 2 : 1>;
  int rounded_rows = 0;
  for (const auto& input : seam_inputs<T>(Products)) {
    Impl::ShortSum<Fixed> few;
    Impl::FixedPoint<Fixed> rest;
    for (std::size_t k = 0; k < input.terms.size(); k += Products ? 2 : 1) {
      typename Fixed::Term term;
      std::memcpy(&term, &input.terms[k], sizeof term);
      if (!few.add_to_doubles(term, [&](std::uint64_t lost) { rest.add_lost(lost); }))
        rest.add_to_words(term);
    }
    if (T sum; !rest.has_rest() && few.doubles().try_round(sum)) {
      ASSERT_TRUE(same_bits(sum, input.sum)) << input.name;
      ++rounded_rows;
    }
    rest.add_to_words(few);
    ASSERT_TRUE(same_bits(Impl::round_sum(rest), input.sum)) << input.name;
  }
  EXPECT_GT(rounded_rows, 300);
}

TYPED_TEST(Short, FewDoublesAreExactOrRefuse) {
  check_few_doubles<TypeParam, false>();
  check_few_doubles<TypeParam, true>();
}

}  // namespace
