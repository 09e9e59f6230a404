#include <cmath>

#include "support/Spaces.hpp"

namespace {

using namespace Testing;
namespace Blas = ReduceX::Blas;

SPACE_SUITE(Reductions);

template <class T>
std::vector<T> magnitudes(std::vector<T> terms) {
  for (T& term : terms) term = std::abs(term);
  return terms;
}

template <class Space, class T>
void check_products(const std::vector<Input<T>>& inputs) {
  const Cell<Space, T> norm("norm");
  for (const Input<T>& input : inputs) {
    const auto left = every_second(input.terms, 0);
    const auto x = to_view<Space>(left);
    const auto y = to_view<Space>(every_second(input.terms, 1));
    EXPECT_TRUE(same_bits(Blas::dot(Space(), x, y), input.sum)) << input.name;
    Blas::nrm2(Space(), norm, x);
    EXPECT_TRUE(same_bits(value_of(norm), reference_root(interleave(left, left)))) << input.name;
  }
}

SPACE_TEST(Reductions, HardProducts) {
  check_products<Space>(hard_products<float>());
  check_products<Space>(hard_products<double>());
}

SPACE_TEST(Reductions, PublicDots) {
  const auto floats = public_cases<float>("dot");
  const auto doubles = public_cases<double>("dot");
  if (!floats || !doubles) GTEST_SKIP() << "The public cases are not in ../shared.";
  EXPECT_GT(floats->size() + doubles->size(), 50U);
  check_products<Space>(*floats);
  check_products<Space>(*doubles);
}

using Default = Kokkos::DefaultExecutionSpace;

TEST(Blas, LongVectorsAtEachOffsetAndStride) {
  const auto values = ill_conditioned<double>(600000, 1);
  const auto all = to_view<Default>(values);
  for (const std::size_t offset : {0U, 1U, 2U, 3U}) {
    const std::size_t stride = offset / 2 + 1;
    std::vector<double> some;
    for (std::size_t i = offset; i < values.size(); i += stride) some.push_back(values[i]);
    const Kokkos::View<const double*, Kokkos::LayoutStride> x(
        all.data() + offset, Kokkos::LayoutStride(some.size(), stride));
    EXPECT_TRUE(same_bits(Blas::sum(x), reference_sum(some)));
    EXPECT_TRUE(same_bits(Blas::nrm1(x), reference_sum(magnitudes(some))));
    EXPECT_TRUE(same_bits(Blas::dot(x, x), reference_dot(interleave(some, some))));
  }
}

template <class Layout, class T>
auto multivector(const std::vector<std::vector<T>>& columns) {
  Kokkos::View<T**, Layout> view("columns", columns[0].size(), columns.size());
  const auto mirror = Kokkos::create_mirror_view(view);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (std::size_t i = 0; i < columns[j].size(); ++i) mirror(i, j) = columns[j][i];
  }
  Kokkos::deep_copy(view, mirror);
  return view;
}

TEST(Blas, MultivectorsOfAnyLayoutIntoAStridedResult) {
  constexpr std::size_t count = 6;
  std::vector<std::vector<double>> left, right;
  for (unsigned j = 0; j < count; ++j) {
    left.push_back(ill_conditioned<double>(3001, j));
    right.push_back(random_terms<double>(3001, -300, 300, j));
  }
  const auto x = multivector<Kokkos::LayoutLeft>(left);
  const auto y = multivector<Kokkos::LayoutRight>(right);
  const Array<Default, double> results("results", 3 * count);
  const auto every_third = [&](int first) {
    return Kokkos::View<double*, Kokkos::LayoutStride>(results.data() + first,
                                                       Kokkos::LayoutStride(count, 3));
  };
  Blas::dot(every_third(0), x, y);
  Blas::dot(Default(), every_third(1), Kokkos::subview(y, Kokkos::ALL, 2), x);
  Blas::dot(every_third(2), x, Kokkos::subview(y, Kokkos::ALL, std::pair(3, 4)));
  EXPECT_EQ(ReduceX::last_launch().asynchronous, is_gpu<Default>);
  const Kokkos::View<double*, Kokkos::HostSpace> norms("norms", count);
  Blas::nrm2(norms, y);

  const auto found = to_vector(results);
  for (std::size_t j = 0; j < count; ++j) {
    EXPECT_TRUE(same_bits(found[3 * j], reference_dot(interleave(left[j], right[j])))) << j;
    EXPECT_TRUE(same_bits(found[3 * j + 1], reference_dot(interleave(left[j], right[2])))) << j;
    EXPECT_TRUE(same_bits(found[3 * j + 2], reference_dot(interleave(left[j], right[3])))) << j;
    EXPECT_TRUE(same_bits(norms(j), reference_root(interleave(right[j], right[j])))) << j;
  }
}

TEST(Blas, ComplexNumbersAndMixedWidths) {
  const auto narrow = ill_conditioned<float>(2000, 1);
  const std::vector<double> left(narrow.begin(), narrow.end());
  const auto right = random_terms<double>(2000, -3, 3, 2);
  std::vector<Kokkos::complex<float>> xs;
  std::vector<Kokkos::complex<double>> ys;
  std::vector<double> crossed;
  for (std::size_t i = 0; i < left.size(); i += 2) {
    xs.emplace_back(narrow[i], narrow[i + 1]);
    ys.emplace_back(right[i], right[i + 1]);
    crossed.insert(crossed.end(), {left[i], right[i + 1], -left[i + 1], right[i]});
  }
  const auto x = to_view<Default>(xs);
  const Kokkos::complex<double> dot = Blas::dot(x, to_view<Default>(ys));
  EXPECT_TRUE(same_bits(dot.real(), reference_dot(interleave(left, right))));
  EXPECT_TRUE(same_bits(dot.imag(), reference_dot(crossed)));
  EXPECT_TRUE(same_bits(Blas::sum(x).real(), reference_sum(every_second(narrow, 0))));
  EXPECT_TRUE(same_bits(Blas::sum(x).imag(), reference_sum(every_second(narrow, 1))));
  EXPECT_TRUE(same_bits(Blas::nrm1(x), reference_sum(magnitudes(narrow))));
  EXPECT_TRUE(same_bits(Blas::nrm2_squared(x), reference_dot(interleave(narrow, narrow))));
  EXPECT_TRUE(same_bits(Blas::nrm2(x), reference_root(interleave(narrow, narrow))));
}

TEST(Blas, WrongExtentsThrowAndWriteNothing) {
  const Kokkos::View<double**> x("x", 5, 2), taller("taller", 6, 2), wider("wider", 5, 3);
  const Array<Default, double> two("two", 2), three("three", 3);
  Kokkos::deep_copy(two, 7);
  EXPECT_TRUE(refuses([&] { Blas::dot(two, three); }, {"ReduceX::Blas::dot", "2 x 1", "3 x 1"}));
  EXPECT_TRUE(refuses([&] { Blas::dot(two, x, taller); }, {"5 x 2", "6 x 2"}));
  EXPECT_TRUE(refuses([&] { Blas::dot(two, x, wider); }, {"5 x 2", "5 x 3"}));
  EXPECT_TRUE(refuses([&] { Blas::nrm2(two, wider); }, {"ReduceX::Blas::nrm2", "3 columns"}));
  EXPECT_TRUE(refuses([&] { Blas::nrm2(Cell<Default, double>(), two); }, {"not allocated"}));
  EXPECT_TRUE(
      refuses([&] { Blas::dot(two, Kokkos::subview(x, std::pair(0, 2), Kokkos::ALL), two); },
              {"overlaps"}));
  EXPECT_TRUE(refuses([&] { Blas::nrm2(Kokkos::subview(x, 4, Kokkos::ALL), x); }, {"overlaps"}));
  EXPECT_EQ(to_vector(two), std::vector<double>(2, 7));
  Blas::nrm2(two, Kokkos::View<double**>("no rows", 0, 2));
  EXPECT_EQ(to_vector(two), std::vector<double>(2, 0));
}

}  // namespace
