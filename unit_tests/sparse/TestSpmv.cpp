#include <cmath>

#include "support/Matrices.hpp"
#include "support/Spaces.hpp"

#ifdef TESTING_HAS_KERNELS
#include <ReduceX_Sparse.hpp>

template <class T, class Ordinal, class Space, class Offset>
using Crs = KokkosSparse::CrsMatrix<T, Ordinal, typename Space::device_type, void, Offset>;
#else
#include <ReduceX/linalg/sparse/Spmv.hpp>

/// What spmv reads of a CrsMatrix, for a Kokkos that comes without Kokkos Kernels.
template <class T, class Ordinal, class Space, class Offset>
struct Crs {
  using execution_space = Space;
  Crs(const char* /*label*/, Ordinal height, Ordinal width, Offset /*count*/,
      const Testing::Array<Space, T>& each, const Testing::Array<Space, Offset>& offsets,
      const Testing::Array<Space, Ordinal>& entries)
      : values(each), graph{offsets, entries}, rows(height), columns(width) {}
  Ordinal numRows() const { return rows; }
  Ordinal numCols() const { return columns; }

  Testing::Array<Space, T> values;
  struct {
    Testing::Array<Space, Offset> row_map;
    Testing::Array<Space, Ordinal> entries;
  } graph;
  Ordinal rows, columns;
};
template <class... Parameters>
inline constexpr bool ReduceX::Impl::Sparse::is_crs<Crs<Parameters...> > = true;
#endif

namespace {

using namespace Testing;
using ReduceX::Sparse::spmv;

SPACE_SUITE(Spmv);

template <class Space, class Ordinal = int, class Offset = int, class T>
auto matrix_of(const System<T>& system) {
  return Crs<T, Ordinal, Space, Offset>(
      "A", static_cast<Ordinal>(system.rows()), static_cast<Ordinal>(system.x.size()),
      static_cast<Offset>(system.values.size()), to_view<Space>(system.values),
      to_view<Space>(std::vector<Offset>(system.offsets.begin(), system.offsets.end())),
      to_view<Space>(std::vector<Ordinal>(system.columns.begin(), system.columns.end())));
}

/// Mode N, and mode T of the transpose with its entries shuffled.
template <class Space, class Ordinal = int, class Offset = int, class T>
void check(const System<T>& system) {
  const auto expected = system.product();
  const auto x = to_view<Space>(system.x);
  const Array<Space, T> y("y", system.rows());
  for (const char* mode : {"N", "T"}) {
    Kokkos::deep_copy(y, std::numeric_limits<T>::quiet_NaN());
    spmv(Space(), mode, 1,
         matrix_of<Space, Ordinal, Offset>(*mode == 'N' ? system : system.transposed(1)), x, 0, y);
    EXPECT_TRUE(same_bits(to_vector(y), expected)) << mode;
  }
}

SPACE_TEST(Spmv, HardRows) {
  check<Space>(system_of(hard_products<float>()));
  check<Space, std::int64_t, std::size_t>(system_of(hard_products<double>()));
}

SPACE_TEST(Spmv, LongRowsAmongShortOnes) {
  for (const int longest : {0, 65, 300, 8192, 8193, 50000}) {
    check<Space>(ragged_system<double>(2000, longest));
    check<Space, std::int64_t>(ragged_system<float>(100, longest));
  }
}

SPACE_TEST(Spmv, PublicMatrices) {
  for (const char* name : {"1138_bus.mtx", "cryg2500.mtx"}) {
    const auto system = public_system(name);
    if (!system) GTEST_SKIP() << "The public matrices are not in ../shared.";
    check<Space>(*system);
    check<Space>(system->transposed(2));
  }
}

SPACE_TEST(Spmv, ScalesColumnsOfOneView) {
  const auto system = ragged_system<double>(500, 30);
  const auto sums = system.product();
  const auto before = random_terms<double>(system.rows(), -2, 2, 1);
  // Row-major: x, -x, then y twice.
  const Kokkos::View<double**, Kokkos::LayoutRight, Space> all("all", system.x.size(), 4);
  const auto host = Kokkos::create_mirror_view(all);
  for (std::size_t i = 0; i < system.x.size(); ++i) {
    host(i, 1) = -(host(i, 0) = system.x[i]);
    host(i, 2) = host(i, 3) = i < before.size() ? before[i] : 0;
  }
  Kokkos::deep_copy(all, host);
  int handle = 0;
  spmv(&handle, "C", 0.3, matrix_of<Space>(system),
       Kokkos::subview(all, Kokkos::ALL, std::pair(0, 2)), -0.7,
       Kokkos::subview(all, std::pair(0, 500), std::pair(2, 4)));
  Kokkos::deep_copy(host, all);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    ASSERT_TRUE(same_bits(host(i, 2), std::fma(0.3, sums[i], -0.7 * before[i]))) << i;
    ASSERT_TRUE(same_bits(host(i, 3), std::fma(0.3, -sums[i], -0.7 * before[i]))) << i;
  }
}

SPACE_TEST(Spmv, MatricesWithNoRowOrNoEntry) {
  System<double> system;
  check<Space>(system);
  system.x = {1, 2};
  check<Space>(system);
  system.offsets = {0, 0, 0, 0};
  check<Space>(system);
  system.x = {};
  check<Space>(system);
}

SPACE_TEST(Spmv, ModesGoByTheirFirstLetterAndVectorsMayBeLonger) {
  const auto a = matrix_of<Space>(System<double>{{0, 2}, {0, 1}, {3, 4}, {0, 0}});
  const auto x = to_view<Space>(std::vector<double>{1, 2, NAN});
  const auto y = to_view<Space>(std::vector<double>{7, 7, 7});
  spmv("No transpose", 1, a, x, 0, y);
  EXPECT_EQ(to_vector(y), (std::vector<double>{11, 7, 7}));
  spmv("Transposed", 1, a, x, 0, y);
  EXPECT_EQ(to_vector(y), (std::vector<double>{3, 4, 7}));
}

SPACE_TEST(Spmv, BadInputThrowsAndWritesNothing) {
  System<double> system{{0, 1, 2}, {0, 2}, {3, 4}, {1, 1, 1}};
  const auto a = matrix_of<Space>(system);
  const auto three = to_view<Space>(system.x);
  const auto two = to_view<Space>(std::vector<double>{7, 7});
  for (const char* mode : {"X", "", "n", static_cast<const char*>(nullptr)})
    EXPECT_TRUE(
        refuses([&] { spmv(mode, 1, a, three, 0, two); }, {"ReduceX::Sparse::spmv", "mode"}));
  EXPECT_TRUE(refuses([&] { spmv("T", 1, a, three, 0, two); }, {"2 x 3 and transposed", "3 x 1"}));
  EXPECT_TRUE(refuses([&] { spmv("N", 1, a, two, 0, three); }, {"extents"}));
  EXPECT_TRUE(refuses([&] { spmv("N", 1, a, three, 0, Kokkos::subview(three, std::pair(1, 3))); },
                      {"overlap"}));
  for (const int outside : {3, -1}) {
    system.columns[1] = outside;
    EXPECT_TRUE(
        refuses([&] { spmv("T", 1, matrix_of<Space>(system), two, 0, three); }, {"column"}));
  }
  EXPECT_EQ(to_vector(two), std::vector<double>(2, 7));
  EXPECT_EQ(to_vector(three), system.x);

  spmv("N", 1, matrix_of<Space>(system), three, 0, two);
  EXPECT_TRUE(same_bits(to_vector(two), {3, std::numeric_limits<double>::quiet_NaN()}));
}

}  // namespace
