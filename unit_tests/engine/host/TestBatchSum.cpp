#include <ReduceX/backend/host/BatchSum.hpp>
#include <algorithm>
#include <cmath>

#include "support/FloatingPointModes.hpp"
#include "support/Inputs.hpp"
#include "support/InstructionSets.hpp"

namespace {

using namespace Testing;
using namespace ReduceX::Impl::Host;

template <class T>
T sum_in_batches(InstructionSet set, const std::vector<T>& terms, std::size_t length,
                 int repeats = 1) {
  BatchSum<T> sum(set);
  T batch[max_batch];
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t first = 0; first < terms.size(); first += length) {
      const std::size_t count = std::min(length, terms.size() - first);
      std::copy_n(terms.data() + first, count, batch);
      sum.add(batch, count);
    }
  }
  return sum.total().round();
}

template <class T>
T dot_in_batches(InstructionSet set, const std::vector<T>& factors, std::size_t length) {
  ProductBatchSum<T> sum(set);
  const auto a = every_second(factors, 0);
  const auto b = every_second(factors, 1);
  for (std::size_t first = 0; first < a.size(); first += length)
    sum.add(&a[first], &b[first], std::min(length, a.size() - first));
  return sum.total().round();
}

class EachVariant : public testing::TestWithParam<InstructionSet> {
 protected:
  template <class T>
  static void check_hard_inputs(std::size_t length, int rounding, bool flush_to_zero) {
    for (const auto& input : hard_inputs<T>()) {
      T sum = 0;
      {
        const FloatingPointMode mode(rounding, flush_to_zero);
        sum = sum_in_batches(GetParam(), input.terms, length);
      }
      EXPECT_TRUE(same_bits(sum, input.sum)) << input.name << ", batches of " << length;
    }
    for (const auto& input : hard_products<T>()) {
      T sum = 0;
      {
        const FloatingPointMode mode(rounding, flush_to_zero);
        sum = dot_in_batches(GetParam(), input.terms, length);
      }
      EXPECT_TRUE(same_bits(sum, input.sum)) << input.name << ", batches of " << length;
    }
  }
};
INSTANTIATE_TEST_SUITE_P(BatchSum, EachVariant, testing::ValuesIn(runnable_sets()),
                         [](const auto& each) { return std::string(name_of(each.param)); });

TEST_P(EachVariant, SumsHardInputs) {
  for (const std::size_t length : {std::size_t{33}, max_batch}) {
    check_hard_inputs<float>(length, FE_TONEAREST, false);
    check_hard_inputs<double>(length, FE_TONEAREST, false);
  }
}

TEST_P(EachVariant, StaysExactInEveryFloatingPointMode) {
  for (const int rounding : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    check_hard_inputs<float>(256, rounding, true);
    check_hard_inputs<double>(256, rounding, true);
  }
}

TEST_P(EachVariant, EmptiesItsBucketsBeforeTheyOverflow) {
  // The largest mantissa at a bucket's highest exponent; one far term keeps the batch from slicing.
  std::vector<double> terms(max_batch, std::nextafter(2.0, 0.0));
  terms[0] = 1e-300;
  constexpr int doublings = 14;
  static_assert((max_batch << doublings) > Buckets::capacity);
  EXPECT_TRUE(same_bits(sum_in_batches(GetParam(), terms, max_batch, 1 << doublings),
                        reference_sum(terms, doublings)));
}

}  // namespace
