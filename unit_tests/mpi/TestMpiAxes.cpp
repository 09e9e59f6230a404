#include <ReduceX_Mpi.hpp>

#include "Ranks.hpp"
#include "support/Fields.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;
using Space = Kokkos::DefaultExecutionSpace;

/// This rank's layers of a field.
struct Share {
  Array<Space, double> terms;
  Kokkos::View<double***, Kokkos::LayoutRight> x;

  explicit Share(const Field<double>& field)
      : terms(to_view<Space>(
            own_share(field.terms, std::size_t(field.kept) * std::size_t(field.inner)))),
        x(terms.data(), int(terms.size()) / field.kept / field.inner, field.kept, field.inner) {}

  KOKKOS_FUNCTION void operator()(int o, int k, int i, double& sum, int& count) const {
    sum += x(o, k, i), ++count;
  }
};

TEST(MpiAxes, AnyDecompositionGivesTheSameBits) {
  for (const Field<double>& field :
       {Field<double>(50, 31, 3), Field<double>(5, 9000, 1), Field<double>(0, 2, 1)}) {
    const Share own(field);
    const Array<Space, double> sums("sums", field.kept), again("again", field.kept);
    const Kokkos::View<int*, Kokkos::HostSpace> counts("counts", field.kept);
    Mpi::sum_axes(own.x, Axes<0, 2>{}, sums, MPI_COMM_WORLD);
    EXPECT_EQ(to_vector(sums), field.sums) << field.name();
    Mpi::reduce_axes<Reducers<ExactSum<double>, Kokkos::Sum<int>>>(
        Kokkos::MDRangePolicy<Kokkos::Rank<3>>({0, 0, 0},
                                               {own.x.extent_int(0), field.kept, field.inner}),
        Axes<0, 2>{}, own, again, counts, MPI_COMM_WORLD);
    EXPECT_EQ(to_vector(again), field.sums) << field.name();
    EXPECT_EQ(to_vector(counts), std::vector(counts.size(), field.outer * field.inner));
  }
}

TEST(MpiAxes, GemvOfOrdinaryDataSendsTensOfBytesForASum) {
  constexpr std::size_t rows = 90, columns = 400;
  const auto terms = random_terms<double>(rows * columns, -30, 30, 1),
             xs = random_terms<double>(rows, -30, 30, 2);
  std::vector<double> expected;
  for (std::size_t j = 0; j < columns; ++j) {
    std::vector<double> column(rows);
    for (std::size_t i = 0; i < rows; ++i) column[i] = terms[i * columns + j];
    expected.push_back(std::fma(3, reference_dot(interleave(column, xs)), 2));
  }
  const auto flat = to_view<Space>(own_share(terms, columns)), x = to_view<Space>(own_share(xs)),
             y = to_view<Space>(std::vector(columns, 1.0));
  const Kokkos::View<double**, Kokkos::LayoutRight> a(flat.data(), x.size(), columns);
  traffic = {};
  Mpi::gemv("T", 3, a, x, 2, y, MPI_COMM_WORLD);
  EXPECT_EQ(to_vector(y), expected);
  EXPECT_LT(traffic.bytes, 30 * int{columns});
  EXPECT_TRUE(refuses([&] { Mpi::gemv("N", 1, a, y, 0, x, MPI_COMM_WORLD); }, {"must be T"}));
}

TEST(MpiAxes, RanksMayDifferInLayoutOrHaveNoTerms) {
  constexpr int first = 70, last = 150;
  const int own = rank() == 1 ? 0 : 2;
  const Kokkos::View<double***, Kokkos::LayoutLeft, Kokkos::HostSpace> left("left", first, own,
                                                                            last);
  const Kokkos::View<double***, Kokkos::LayoutRight, Kokkos::HostSpace> right("right", first, own,
                                                                              last);
  const Kokkos::View<double**, Kokkos::HostSpace> sums("sums", first, last);
  for (int i = 0; i < first; ++i) {
    for (int k = 0; own != 0 && k < last; ++k) left(i, 1, k) = right(i, 1, k) = i * last + k;
  }
  rank() == 2 ? Mpi::sum_axes(right, Axes<1>{}, sums, MPI_COMM_WORLD)
              : Mpi::sum_axes(left, Axes<1>{}, sums, MPI_COMM_WORLD);
  for (int k = 0; k < first * last; ++k)
    ASSERT_EQ(sums(k / last, k % last), k * std::max(1, ranks() - 1));
}

TEST(MpiAxes, GemvKeepsTheSignOfASumThatUnderflows) {
  const auto tiny = to_view<Space>(std::vector{1e-200}), y = to_view<Space>(std::vector{7.0});
  const Kokkos::View<double**> a("a", 1, 1);
  Kokkos::deep_copy(a, -1e-200);
  Mpi::gemv("T", 1, a, tiny, 0, y, MPI_COMM_WORLD);
  EXPECT_TRUE(same_bits(to_vector(y)[0], -0.0));
}

TEST(MpiAxes, EveryRankHearsThatTheKeptAxesDiffer) {
  if (ranks() == 1) GTEST_SKIP();
  const Kokkos::View<double**> field("field", 2, rank() == 1 ? 4 : 3);
  const auto sum = [&] {
    Mpi::sum_axes(field, Axes<0>{}, Array<Space, double>("sums", 4), MPI_COMM_WORLD);
  };
  EXPECT_TRUE(refuses(sum, {"Mpi::sum_axes", "from 3 to 4"}));
}

}  // namespace
