#include "support/Fields.hpp"
#include "support/FloatingPointModes.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(AlongAxes);

template <class Space, class Data, class Layout = Kokkos::LayoutRight>
using ViewOn = Kokkos::View<Data, Layout, typename Space::memory_space>;

template <class Space, class T>
void check_views(const Field<T>& field) {
  const auto flat = to_view<Space>(field.terms);
  const Array<Space, T> sums("sums", field.kept);
  const auto expect_sums = [&] {
    EXPECT_EQ(to_vector(sums), field.sums) << field.name();
    Kokkos::deep_copy(sums, -7);
  };
  sum_axes(ViewOn<Space, const T***>(flat.data(), field.outer, field.kept, field.inner),
           Axes<0, 2>{}, sums);
  expect_sums();
  sum_axes(
      Space(),
      ViewOn<Space, T***, Kokkos::LayoutLeft>(flat.data(), field.inner, field.kept, field.outer),
      Axes<2, 0>{}, sums);
  expect_sums();
}

SPACE_TEST(AlongAxes, EveryShapeOfAViewIsExact) {
  for (const auto [outer, kept, inner] : field_extents) {
    check_views<Space>(Field<double>(outer, kept, inner));
    check_views<Space>(Field<float>(outer, kept, inner));
  }
}

SPACE_TEST(AlongAxes, ATinyTermDecidesAShortSumsTieInAnyMode) {
  std::vector<double> terms, expected;
  for (int k = 0; k < 27; ++k) {
    const double large = std::ldexp(k % 2 == 0 ? 1 : -1 - 0x1p-52, k < 18 ? 0 : -1010);
    const std::vector column{large, std::ldexp(1, std::ilogb(large) - 53),
                             (k % 3 - 1) * (k < 9 ? 0x1p-80 : 0x1p-1074)};
    terms.insert(terms.end(), column.begin(), column.end());
    expected.push_back(reference_sum(column));
  }
  const auto flat = to_view<Space>(terms), ones = to_view<Space>(std::vector(3, 1.0));
  const ViewOn<Space, const double**> rows(flat.data(), 27, 3);
  for (const int rounding : {FE_TONEAREST, FE_UPWARD, FE_TOWARDZERO}) {
    const Array<Space, double> sums("sums", 27), products("products", 27);
    {
      const FloatingPointMode mode(rounding, rounding != FE_TONEAREST);
      sum_axes(rows, Axes<1>{}, sums);
      Blas::gemv("N", 1, rows, ones, 0, products);
    }
    EXPECT_EQ(to_vector(sums), expected) << rounding;
    EXPECT_EQ(to_vector(products), expected) << rounding;
  }
}

template <class Space>
using BoxOn =
    Kokkos::MDRangePolicy<Space, Kokkos::Rank<3, Kokkos::Iterate::Right, Kokkos::Iterate::Right>,
                          Kokkos::IndexType<int>>;
using Located = Kokkos::MinLoc<double, int>;

/// An exact sum of two terms a call, the least term, and how often it was called.
template <class Space>
struct Three {
  Array<Space, double> terms;
  int kept, inner;
  KOKKOS_FUNCTION void operator()(int o, int k, int i, Superaccumulator<double>& sum,
                                  Located::value_type& least, int& calls) const {
    const double term = terms(((o + 5) * kept + k - 2) * inner + i);
    sum += term, sum += (o + i) % 3 == 0 ? 0x1p900 : 0, sum -= (o + i) % 3 == 0 ? 0x1p900 : 0;
    if (term < least.val) least.val = term, least.loc = (o + 5) * inner + i;
    ++calls;
  }
};

template <class Space, class... Each>
void check_functor(const Field<double>& field, const Each&... hints) {
  using Policy = BoxOn<Space>;
  const Array<Space, double> sums("sums", field.kept + 3);
  const Array<Space, Located::value_type> least("least", field.kept + 2);
  const Kokkos::View<int*, Kokkos::HostSpace> calls("calls", field.kept + 2);
  Kokkos::deep_copy(sums, -7);
  reduce_axes<Reducers<ExactSum<double>, Located, Kokkos::Sum<int>>>(
      "three", tune(Policy({-5, 2, 0}, {field.outer - 5, field.kept + 2, field.inner}), hints...),
      Axes<0, 2>{}, Three<Space>{to_view<Space>(field.terms), field.kept, field.inner}, sums, least,
      calls);
  std::vector<double> expected{-7, -7};
  expected.insert(expected.end(), field.sums.begin(), field.sums.end()), expected.push_back(-7);
  EXPECT_EQ(to_vector(sums), expected) << field.name();
  const auto found = to_vector(least);
  for (int k = 0; k < field.kept; ++k) {
    std::pair lowest(Kokkos::reduction_identity<double>::min(),
                     Kokkos::reduction_identity<int>::min());
    for (int r = 0; r < field.outer * field.inner; ++r) {
      const int place = (r / field.inner * field.kept + k) * field.inner + r % field.inner;
      lowest = std::min(lowest, std::pair(field.terms[std::size_t(place)], r));
    }
    ASSERT_EQ(std::pair(found[std::size_t(k) + 2].val, found[std::size_t(k) + 2].loc), lowest)
        << field.name();
    ASSERT_EQ(calls(k + 2), field.outer * field.inner) << field.name();
  }
}

SPACE_TEST(AlongAxes, AFunctorFillsSeveralResultsByItsOwnIndices) {
  for (const auto [outer, kept, inner] : field_extents)
    check_functor<Space>(Field<double>(outer, kept, inner));
}

SPACE_TEST(AlongAxes, SmallCasesUnderHints) {
  for (const Field<double>& field :
       {Field<double>(1100, 5, 1), Field<double>(3, 40, 9), Field<double>(1, 2, 9000)}) {
    check_functor<Space>(field, BlockSize{33}, Occupancy::blocks(3));
    EXPECT_TRUE(!is_gpu<Space> || last_launch().grid == 3);
    check_functor<Space>(field, BlockSize{192}, Occupancy::fraction(1, 2));
  }
}

SPACE_TEST(AlongAxes, AnyAxesOfAStridedViewOfStructsGoUnrounded) {
  using Complex = Kokkos::complex<double>;
  const auto terms = random_terms<double>(std::size_t{2} * 3 * 8 * 5 * 4 * 6, -200, 200, 3);
  const auto flat = to_view<Space>(terms);
  const ViewOn<Space, Complex*****> all(reinterpret_cast<Complex*>(flat.data()), 3, 8, 5, 4, 6);
  const auto part = Kokkos::subview(all, Kokkos::ALL, std::pair(1, 7), 2, Kokkos::ALL, Kokkos::ALL);
  const ViewOn<Space, Superaccumulator<Complex>**, Kokkos::LayoutLeft> sums("sums", 6, 6);
  const Kokkos::View<Complex, Kokkos::HostSpace> total("total");
  sum_axes(part, Axes<0, 2>{}, sums);
  sum_axes(part, Axes<0, 1, 2, 3>{}, total);
  const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sums);
  std::vector<double> every;
  for (std::size_t k = 0; k < 36; ++k) {
    std::vector<double> imaginary(12);
    for (std::size_t r = 0; r < 12; ++r)
      imaginary[r] = terms[2 * ((((r / 4 * 8 + k / 6 + 1) * 5 + 2) * 4 + r % 4) * 6 + k % 6) + 1];
    EXPECT_EQ(found(k / 6, k % 6).round().imag(), reference_sum(imaginary));
    every.insert(every.end(), imaginary.begin(), imaginary.end());
  }
  EXPECT_EQ(total().imag(), reference_sum(every));
}

SPACE_TEST(AlongAxes, ABadResultIsRefusedBeforeAnythingIsWritten) {
  const ViewOn<Space, double**> field("field", 4, 6);
  Kokkos::deep_copy(field, 1);
  const auto left = Kokkos::subview(field, Kokkos::ALL, std::pair(0, 5));
  EXPECT_TRUE(refuses([&] { sum_axes(left, Axes<1>{}, Array<Space, double>("short", 3)); },
                      {"sum_axes", "too short", "3", "needs 4"}));
  EXPECT_TRUE(refuses([&] { sum_axes(left, Axes<1>{}, Kokkos::subview(field, Kokkos::ALL, 4)); },
                      {"overlaps"}));
  EXPECT_TRUE(
      refuses([&] { sum_axes(left, Axes<0, 1>{}, Cell<Space, double>()); }, {"not allocated"}));
  sum_axes(left, Axes<1>{}, Kokkos::subview(field, Kokkos::ALL, 5));
  EXPECT_EQ(
      std::pair(value_of(Kokkos::subview(field, 3, 4)), value_of(Kokkos::subview(field, 3, 5))),
      std::pair(1.0, 5.0));

  using Policy = BoxOn<Space>;
  const Array<Space, double> sums("sums", 9);
  const auto negative = [&] {
    reduce_axes<Reducers<ExactSum<double>, Located, Kokkos::Sum<int>>>(
        "mean", tune(Policy({0, -1, 0}, {1, 1, 1})), Axes<0, 2>{}, Three<Space>{}, sums,
        Array<Space, Located::value_type>("least", 9),
        Kokkos::View<int*, Kokkos::HostSpace>("calls", 9));
  };
  EXPECT_TRUE(refuses(negative, {"reduce_axes \"mean\"", "-1", "negative"}));
}

template <class Space, class T>
void check_gemv(int rows, int columns) {
  const auto terms = random_terms<T>(std::size_t(rows) * std::size_t(columns), -40, 40, 1),
             xs = random_terms<T>(std::size_t(columns), -40, 40, 2),
             before = random_terms<T>(std::size_t(rows), 0, 80, 3);
  std::vector<T> expected;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto row = terms.begin() + std::ptrdiff_t(i) * columns;
    expected.push_back(std::fma(
        T{3}, reference_dot(interleave(std::vector(row, row + columns), xs)), T(0.3) * before[i]));
  }
  const auto flat = to_view<Space>(terms), x = to_view<Space>(xs), y = to_view<Space>(before),
             z = to_view<Space>(before);
  Blas::gemv("N", 3, ViewOn<Space, T**>(flat.data(), rows, columns), x, T(0.3), y);
  Blas::gemv(Space(), "T", 3,
             ViewOn<Space, const T**, Kokkos::LayoutLeft>(flat.data(), columns, rows), x, T(0.3),
             z);
  EXPECT_EQ(to_vector(y), expected) << rows << " x " << columns;
  EXPECT_EQ(to_vector(z), expected) << rows << " x " << columns;
  const ViewOn<Space, T**, Kokkos::LayoutLeft> other("other", rows, columns);
  Kokkos::deep_copy(other, ViewOn<Space, T**>(flat.data(), rows, columns));
  const auto w = to_view<Space>(before);
  Blas::gemv("n", 3, other, x, T(0.3), w);
  EXPECT_EQ(to_vector(w), expected) << rows << " x " << columns;
}

SPACE_TEST(AlongAxes, GemvRoundsEachSumOnce) {
  for (const auto& [rows, columns] :
       {std::pair{1, 1}, {5, 0}, {0, 5}, {300, 7}, {3, 9000}, {70, 600}})
    check_gemv<Space, double>(rows, columns), check_gemv<Space, float>(rows, columns);
  for (const Field<double>& field : {Field<double>(30, 70, 1), Field<double>(9001, 9, 1)}) {
    const auto terms = to_view<Space>(field.terms),
               y = to_view<Space>(std::vector(field.sums.size(), 7.0));
    Blas::gemv("T", 1, ViewOn<Space, double**>(terms.data(), field.outer, field.kept),
               to_view<Space>(std::vector(std::size_t(field.outer), 1.0)), 0, y);
    EXPECT_EQ(to_vector(y), field.sums) << field.name();
  }
  const ViewOn<Space, double**> a("a", 2, 3);
  const Array<Space, double> two("two", 2), three("three", 3);
  Kokkos::deep_copy(two, std::nan(""));
  Blas::gemv("N", 1, a, three, 0, two);
  EXPECT_EQ(to_vector(two), std::vector<double>(2, 0));
  EXPECT_TRUE(
      refuses([&] { Blas::gemv("T", 1, a, three, 0, two); }, {"gemv", "2 x 3 and transposed"}));
  EXPECT_TRUE(refuses([&] { Blas::gemv("X", 1, a, three, 0, two); }, {"gemv", "mode"}));
  EXPECT_TRUE(refuses([&] { Blas::gemv("N", 1, a, three, 0, Kokkos::subview(a, Kokkos::ALL, 1)); },
                      {"overlaps"}));
}

SPACE_TEST(AlongAxes, SpmvTakesPlainViews) {
  const auto row_map = to_view<Space>(std::vector<std::size_t>{0, 3, 3, 4});
  const auto columns = to_view<Space>(std::vector{0, 1, 0, 1});
  const auto values = to_view<Space>(std::vector{1e100, 3.0, -1e100, 5.0}),
             x = to_view<Space>(std::vector{7.0, 2.0}),
             y = to_view<Space>(std::vector{1.0, 2.0, 3.0});
  spmv(2, row_map, columns, values, x, 10, y);
  EXPECT_EQ(to_vector(y), (std::vector{22.0, 20.0, 50.0}));
  EXPECT_TRUE(refuses([&] { spmv(Space(), 1, row_map, columns, values, y, 0, x); },
                      {"ReduceX::spmv", "2 rows", "4 offsets"}));
  const auto past = [&] {
    spmv(1, to_view<Space>(std::vector{0, 3, 3, 9000}), columns, values, x, 0, y);
  };
  if constexpr (is_gpu<Space>) {
    past();
    EXPECT_TRUE(std::isnan(to_vector(y)[2]));
  } else if constexpr (SpaceTraits<Space>::has_engine) {
    EXPECT_TRUE(refuses(past, {"row map", "row 2"}));
  }
}

}  // namespace
