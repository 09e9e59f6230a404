// One thread's sum: the host's list, a GPU's doubles, and the proofs that spare them the words.

#include <ReduceX/backend/host/BatchKernel.hpp>
#include <ReduceX/reducer/ProductAccumulator.hpp>
#include <random>

#include "support/FloatingPointModes.hpp"
#include "support/Inputs.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

template <class T>
class ThreadSums : public testing::Test {};
using Types = testing::Types<float, double>;
TYPED_TEST_SUITE(ThreadSums, Types, );

TYPED_TEST(ThreadSums, TheModeMayChangeBetweenAnyTwoAdditions) {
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

TEST(ThreadSum, IsNoLargerThanReleased) {
  EXPECT_LE(sizeof(Superaccumulator<float>), 96U);
  EXPECT_LE(sizeof(Superaccumulator<double>), 376U);
  EXPECT_LE(sizeof(ProductAccumulator<float>), 136U);
  EXPECT_LE(sizeof(ProductAccumulator<double>), 712U);
}

TEST(ThreadSum, AFailedProofRaisesNoFlag) {
  Superaccumulator<double> sum;
  for (const double term : {1e308, -1e308, 1.0}) sum += term;
  std::feclearexcept(FE_ALL_EXCEPT);
  const double rounded = sum.round();
  EXPECT_EQ(std::fetestexcept(FE_INVALID | FE_OVERFLOW), 0);
  EXPECT_EQ(rounded, 1);
}

TEST(ThreadSum, TermsOfRealDataNeverReachTheWords) {
  Superaccumulator<double> sum;
  for (const double term : random_terms<double>(1000, -60, 60, 1)) (sum += term) += 0.0;
  EXPECT_FALSE(Impl::Sums::of(sum, 0).is_wide());
}

template <class Fixed>
std::vector<typename Fixed::Term> bits_of(const std::vector<typename Fixed::Scalar>& numbers) {
  std::vector<typename Fixed::Term> terms(numbers.size() / (Fixed::of_products ? 2 : 1));
  if (!terms.empty()) std::memcpy(terms.data(), numbers.data(), terms.size() * sizeof terms[0]);
  return terms;
}

/// A GPU's form, on the host. The two forms also take turns at one sum, and each rounds it.
template <class Fixed>
void check_forms() {
  for (const auto& input : seam_inputs<typename Fixed::Scalar>(Fixed::of_products)) {
    Impl::ThreadSum<Fixed> device, both;
    unsigned turn = 0;
    for (const auto term : bits_of<Fixed>(input.terms)) {
      Impl::DeviceForm::add(device, term);
      turn++ % 3 == 0 ? Impl::DeviceForm::add(both, term) : both.add_term(term);
    }
    for (const auto& sum : {device, both}) {
      ASSERT_TRUE(same_bits(Impl::DeviceForm::round(sum), input.sum)) << input.name;
      ASSERT_TRUE(same_bits(sum.round(), input.sum)) << input.name;
    }
  }
}

TYPED_TEST(ThreadSums, EachFormIsExactAndReadsTheOthers) {
  check_forms<Impl::FixedFormat<TypeParam>>();
  check_forms<Impl::FixedFormat<TypeParam, 2>>();
}

TEST(ThreadSum, AGpuListsFewProductsOfTwoScales) {
  using Fixed = Impl::FixedFormat<double, 2>;
  for (const int gap : {57, 90, 400}) {
    auto factors = random_terms<double>(400, 0, 4, static_cast<unsigned>(gap));
    for (std::size_t k = 0; k < factors.size(); ++k)
      factors[k] = std::ldexp(factors[k], k / 2 % 3 == 2 ? 0 : -gap);
    // The large products then cancel, so that every bit of the small ones counts.
    for (std::size_t k = 4; k < 400; k += 6)
      factors.insert(factors.end(), {-factors[k], +factors[k + 1]});
    Impl::ThreadSum<Fixed> sum;
    for (const auto term : bits_of<Fixed>(factors)) Impl::DeviceForm::add(sum, term);
    EXPECT_EQ(sum.listed(), 7U) << gap;
    EXPECT_TRUE(same_bits(Impl::DeviceForm::round(sum), reference_dot(factors))) << gap;
  }
}

struct AddToWord {
  REDUCEX_IMPL_FUNCTION Impl::Change operator()(std::uint64_t* word, std::uint64_t more) const {
    return *word += more, Impl::Change{};
  }
};

/// Each digit also lends up to 2^61 to the one below it.
template <class Fixed>
void check_digits() {
  std::mt19937_64 random(2);
  for (const auto& input : seam_inputs<typename Fixed::Scalar>(Fixed::of_products)) {
    std::uint64_t words[Fixed::digits] = {};
    for (const auto term : bits_of<Fixed>(input.terms))
      Impl::DigitRow<Fixed, AddToWord>{words, {}}.add_terms({term});
    for (int d = 1; d < Fixed::first_special; ++d) {
      const std::uint64_t loan = random() % 4 == 0 ? random() % (1U << 30) - (1U << 29) : 0;
      words[d] -= loan, words[d - 1] += loan << Impl::digit_bits;
    }
    const Impl::DigitTotals<Fixed> totals{reinterpret_cast<const std::int64_t*>(words)};
    ASSERT_TRUE(same_bits(totals.round(), input.sum)) << input.name;
  }
}

TYPED_TEST(ThreadSums, DigitsRoundWithoutWords) {
  check_digits<Impl::FixedFormat<TypeParam>>();
  check_digits<Impl::FixedFormat<TypeParam, 2>>();
}

template <class Fixed>
void check_lists(Impl::Host::InstructionSet set) {
  using T = typename Fixed::Scalar;
  const auto try_round = REDUCEX_IMPL_KERNEL(set, Impl::Host::try_round_list, Fixed);
  const auto condense = REDUCEX_IMPL_KERNEL(set, Impl::Host::condense_list, Fixed);
  int proven = 0, condensed = 0;
  for (const auto& input : seam_inputs<T>(Fixed::of_products)) {
    auto terms = bits_of<Fixed>(input.terms);
    const auto count = static_cast<unsigned>(terms.size());
    if (count > Impl::HostForm::long_list / 2) continue;
    // What lies past the end must not count.
    terms.resize(Impl::round_up(count + 1, 8), bits_of<Fixed>({T{3}, T{3}})[0]);
    if (T sum; try_round(terms.data(), count, sum)) {
      ASSERT_TRUE(same_bits(sum, input.sum)) << input.name;
      ++proven;
    }
    double slices[Impl::max_slices];
    const int few = condense(terms.data(), count, slices);
    if (few < 0) continue;
    Impl::FixedPoint<Fixed> slices_less_terms, all;
    all.add_terms(terms.data(), count);
    slices_less_terms.add_converted(all, /*subtract=*/true);
    for (int k = 0; k < few; ++k)
      slices_less_terms.add(Impl::piece_of<Fixed>(Impl::bit_cast<std::uint64_t>(slices[k])));
    ASSERT_EQ(Impl::Settled<Fixed>(slices_less_terms).width(), 0) << input.name;
    ++condensed;
  }
  EXPECT_GT(proven, 500);
  EXPECT_GT(condensed, 500);
}

TYPED_TEST(ThreadSums, EachInstructionSetsKernelsAreRightOrRefuse) {
  for (int set = 0; set <= static_cast<int>(Impl::Host::best_instruction_set()); ++set) {
    check_lists<Impl::FixedFormat<TypeParam>>(static_cast<Impl::Host::InstructionSet>(set));
    check_lists<Impl::FixedFormat<TypeParam, 2>>(static_cast<Impl::Host::InstructionSet>(set));
  }
}

}  // namespace
