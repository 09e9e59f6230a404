// CMake compiles this file with -ffast-math and fused products, with nvcc's --use_fast_math, and
// for AMD with -fdenormal-fp-math=preserve-sign.

#include "scan/ScanInputs.hpp"
#include "support/InnerSums.hpp"
#include "support/Scatters.hpp"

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

template <class T>
struct FastPrefixes {
  Array<Kokkos::DefaultExecutionSpace, T> values;
  KOKKOS_FUNCTION void operator()(int i, T& sum, bool final) const {
    final ? values(i) = sum : sum = values(i);
  }
};

template <class T>
void check_scans() {
  using Space = Kokkos::DefaultExecutionSpace;
  for (const auto& input : scan_inputs<T>(20000)) {
    const auto values = to_view<Space>(input.terms), sums = to_view<Space>(std::vector<T>(200));
    const auto offsets = offsets_of(std::vector(200, 100));
    ReduceX::segmented_sum(to_view<Space>(offsets), values, sums);
    EXPECT_TRUE(same_bits(to_vector(sums), reference_segments(offsets, input.terms))) << input.name;
    T total = 0;
    Kokkos::parallel_scan(values.size(), FastPrefixes<T>{values}, ReduceX::ExactSum<T>(total));
    EXPECT_TRUE(same_bits(to_vector(values), input.exclusive())) << input.name;
  }
}

TEST(FastMathInKernels, ScansAndSegmentsStayExact) {
  check_scans<float>();
  check_scans<double>();
}

struct FastFlags;

TEST(FastMathInKernels, InnerSumsStayExactAtEverySeam) {
  check_inner_sums<Kokkos::DefaultExecutionSpace, FastFlags>();
}

TEST(FastMathInKernels, AScatterStaysExactAtEverySeam) {
  check_scatter<Kokkos::DefaultExecutionSpace, double, FastFlags>(seam_inputs<double>(false),
                                                                  false);
  check_scatter<Kokkos::DefaultExecutionSpace, float, FastFlags>(seam_inputs<float>(false), false);
}

#ifdef KOKKOS_ENABLE_HIP
struct FastDifference {
  Array<Kokkos::DefaultExecutionSpace, double> values;
  KOKKOS_FUNCTION void operator()(int /*i*/) const { values(0) += values(1); }
};

TEST(FastMathInKernels, ThisFileFlushesDoubles) {
  using Space = Kokkos::DefaultExecutionSpace;
  const auto values = to_view<Space>(std::vector{0x1.8p-1022, -0x1p-1022});
  Kokkos::parallel_for(1, FastDifference{values});
  EXPECT_TRUE(same_bits(to_vector(values)[0], 0.0));
}
#endif

SPACE_TEST(FastMath, AScatterKeepsSubnormalsOfEitherSign) {
  const Array<Space, float> cells("cells", 2);
  const ReduceX::ExactScatter scatter(cells);
  const auto least = to_view<Space>(std::vector{0x1p-149F});
  Kokkos::parallel_for(
      range<Space>(1), KOKKOS_LAMBDA(int) {
        scatter.access()(0) += least(0);
        scatter.access()(1) -= least(0);
      });
  scatter.round_into(cells);
  EXPECT_TRUE(same_bits(to_vector(cells)[0], 0x1p-149F));
  EXPECT_TRUE(same_bits(to_vector(cells)[1], -0x1p-149F));
}

}  // namespace
