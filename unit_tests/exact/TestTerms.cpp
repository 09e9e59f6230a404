// What an accumulator takes: every term, factor and other accumulator that converts without loss.

#include <ReduceX/reducer/KokkosComponents.hpp>
#include <ReduceX/reducer/ProductAccumulator.hpp>
#include <atomic>
#include <cmath>

#include "support/FloatingPointModes.hpp"
#include "support/Inputs.hpp"

namespace {

using namespace Testing;
using ReduceX::ProductAccumulator;
using ReduceX::Superaccumulator;
using Complex = Kokkos::complex<double>;

template <class Sum, class T>
Sum sum_of(const std::vector<T>& terms) {
  Sum sum;
  for (const T term : terms) sum += term;
  return sum;
}

TEST(Terms, AnAccumulatorStartsAsTheNumberThatItReplaces) {
  Superaccumulator<double> sum = 0.0;
  EXPECT_EQ((sum += 1.5).round(), 1.5);
  EXPECT_EQ((sum = 7).round(), 7);
  EXPECT_TRUE(sum == 7.0 && sum != 0);
  const Superaccumulator<float> narrow = 0;  // NOLINT(modernize-use-nullptr): users write this.
  const ProductAccumulator<double> products = 2.5F;
  const Superaccumulator<Complex> pair = 3.0;
  const Superaccumulator<Kokkos::Array<float, 2>> both = Kokkos::Array<float, 2>{1, 2};
  EXPECT_EQ(std::tuple(narrow.round(), products.round(), pair.round(), both.round()[1]),
            std::tuple(0.F, 2.5, Complex(3, 0), 2.F));
}

template <class Sum, class Other, class T>
void check_differences() {
  const auto& inputs = hard_inputs<T>();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto& taken = inputs[(7 * i + 3) % inputs.size()].terms;
    if (inputs[i].terms.size() + taken.size() > 3000) continue;
    using Wide = decltype(Sum().round());
    std::vector<Wide> all(inputs[i].terms.begin(), inputs[i].terms.end());
    for (const T term : taken) all.push_back(-term);
    Sum sum = sum_of<Sum>(inputs[i].terms);
    sum -= sum_of<Other>(taken);
    EXPECT_TRUE(same_bits(sum.round(), reference_sum(all))) << inputs[i].name;
    sum += sum_of<Other>(taken);
    all.insert(all.end(), taken.begin(), taken.end());
    EXPECT_TRUE(same_bits(sum.round(), reference_sum(all))) << inputs[i].name;
  }
}

TEST(Terms, AccumulatorsOfNoWiderRangeAreAddedAndSubtracted) {
  check_differences<Superaccumulator<double>, Superaccumulator<double>, double>();
  check_differences<Superaccumulator<double>, Superaccumulator<float>, float>();
  check_differences<ProductAccumulator<double>, Superaccumulator<double>, double>();
  check_differences<ProductAccumulator<double>, ProductAccumulator<float>, float>();
  check_differences<ProductAccumulator<float>, ProductAccumulator<float>, float>();

  Superaccumulator<Complex> pair = Complex(1, 2);
  pair -= Superaccumulator<double>(4.0);
  EXPECT_EQ(pair.round(), Complex(-3, 2));
  const auto& same = pair;
  EXPECT_EQ((pair -= same).round(), Complex(0, 0));
}

enum Plain { three = 3 };
enum class Small : std::uint8_t { five = 5 };

TEST(Terms, EnumerationsAndProxiesAreTheirNumbers) {
  const Kokkos::View<float, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Atomic>> atomic("x");
  atomic() = 0.5F;
  const volatile double changing = 16;
  Superaccumulator<double> sum;
  ((((sum += three) += Small::five) -= atomic()) += changing) += std::atomic<int>(32);
  EXPECT_EQ(sum.round(), 55.5);
  ProductAccumulator<float> narrow;
  narrow.add_product(Small::five, atomic());
  EXPECT_EQ(narrow.round(), 2.5F);
}

TEST(Terms, NarrowerComplexNumbersAndArraysKeepTheirSubnormals) {
  const float least = std::numeric_limits<float>::denorm_min();
  Superaccumulator<Complex> pair;
  Superaccumulator<Kokkos::Array<double, 2>> array;
  {
    const FloatingPointMode mode(FE_UPWARD, true);
    pair += Kokkos::complex<float>(least, 1);
    pair -= std::complex<float>(0, -1);
    pair += least;
    array += Kokkos::Array<float, 2>{least, 2};
  }
  EXPECT_EQ(pair.round(), Complex(0x1p-148, 2));
  EXPECT_EQ(std::pair(array.round()[0], array.round()[1]), std::pair(0x1p-149, 2.0));
}

TEST(Terms, ARealFactorScalesAComplexOne) {
  ProductAccumulator<Complex> sum;
  sum.add_product(2.0, Complex(INFINITY, 3));
  sum.add_product(Kokkos::complex<float>(1, 1), 4);
  sum.add_product(5, 6.F);
  EXPECT_EQ(sum.round(), Complex(INFINITY, 10));
}

}  // namespace
