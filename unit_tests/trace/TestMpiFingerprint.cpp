#include <ReduceX_Mpi.hpp>
#include <numeric>

#include "Definition.hpp"
#include "mpi/Ranks.hpp"
#include "support/Spaces.hpp"

namespace {

using namespace Testing;

TEST(MpiFingerprint, IsThatOfTheWholeArray) {
  constexpr int rows = 50, columns = 3;
  std::vector<double> all(std::size_t{rows} * columns);
  std::iota(all.begin(), all.end(), 0.5);
  // The shares are uneven, and of four ranks, the first has none.
  const auto border = [](int each) {
    return rows * each * each * each / (ranks() * ranks() * ranks());
  };
  const int first = border(rank()), count = border(rank() + 1) - first;
  const Kokkos::View<double**, Kokkos::LayoutLeft> own("own", count, columns);
  const auto mirror = Kokkos::create_mirror_view(own);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < columns; ++j) mirror(i, j) = all[(first + i) * columns + j];
  }
  Kokkos::deep_copy(own, mirror);

  EXPECT_EQ(ReduceX::Mpi::fingerprint(own, first * columns, MPI_COMM_WORLD),
            defined_fingerprint(all.data(), all.size(), sizeof(double)));
  EXPECT_EQ(ReduceX::Mpi::fingerprint(Kokkos::DefaultExecutionSpace(),
                                      to_view<Kokkos::DefaultExecutionSpace>(all), 1ULL << 40,
                                      MPI_COMM_SELF),
            defined_fingerprint(all.data(), all.size(), sizeof(double), 1ULL << 40));
  EXPECT_TRUE(refuses([&] { ReduceX::Mpi::fingerprint(own, 0, MPI_COMM_NULL); },
                      {"ReduceX::Mpi::fingerprint", "MPI_COMM_NULL"}));
}

}  // namespace
