// CMake compiles this file with -ffast-math.

#include "support/Spaces.hpp"

namespace {

using namespace Testing;

SPACE_SUITE(FastMath);

/// Local to this file, so that the linker cannot take another file's code for it.
template <class Space, class T, class Sum>
struct FastTerms : AddTerms<Space, T, Sum> {};

template <class Space, class T>
void check_normal_numbers() {
  const auto terms = ill_conditioned<T>(50000, 4);
  const auto view = to_view<Space>(terms);
  T sum = 0;
  Kokkos::parallel_reduce(terms.size(), FastTerms<Space, T, T>{{view}}, ReduceX::ExactSum<T>(sum));
  EXPECT_TRUE(same_bits(sum, reference_sum(terms)));
  ReduceX::Superaccumulator<T> direct;
  for (const T term : terms) direct += term;
  EXPECT_TRUE(same_bits(direct.round(), reference_sum(terms)));
}

SPACE_TEST(FastMath, SumsOfNormalNumbersStayExact) {
  check_normal_numbers<Space, float>();
  check_normal_numbers<Space, double>();
}

}  // namespace
