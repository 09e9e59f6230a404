// Kokkos's own HIP kernels, as a check of the emulator. Several rely on a wave's lockstep.

#include <gtest/gtest.h>
#include <Kokkos_Core.hpp>

namespace {

long triangle(long n) { return n * (n - 1) / 2; }

constexpr int lengths[] = {1, 63, 1000, 20003};

TEST(KokkosOnTheEmulator, ReducesThroughLdsAndThroughShuffles) {
  for (const int n : lengths) {
    long sum = -1, twice = -1, most = -1;
    Kokkos::parallel_reduce(n, KOKKOS_LAMBDA(int i, long& s) { s += i; }, sum);
    EXPECT_EQ(sum, triangle(n));
    Kokkos::parallel_reduce(
        n,
        KOKKOS_LAMBDA(long i, long& s, long& t, long& m) {
          s += i;
          t += 2 * i;
          m = Kokkos::max(m, i);
        },
        sum, twice, Kokkos::Max<long>(most));
    EXPECT_EQ(std::tuple(sum, twice, most), std::tuple(triangle(n), 2 * triangle(n), n - 1));
  }
}

TEST(KokkosOnTheEmulator, Scans) {
  for (const int n : lengths) {
    const Kokkos::View<long*> before("before", n);
    Kokkos::parallel_scan(
        n, KOKKOS_LAMBDA(int i, long& s, bool last) {
          if (last) before(i) = s;
          s += i;
        });
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), before);
    for (int i = 0; i < n; ++i) ASSERT_EQ(host(i), triangle(i)) << i << " of " << n;
  }
}

TEST(KokkosOnTheEmulator, AllLanesQueueForOneLock) {
  const Kokkos::View<Kokkos::complex<double>> wide("wide");
  Kokkos::parallel_for(1000, KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&wide(), {1.0, 1.0 * i}); });
  Kokkos::complex<double> sum;
  Kokkos::deep_copy(sum, wide);
  EXPECT_EQ(sum, Kokkos::complex<double>(1000, static_cast<double>(triangle(1000))));
}

// Rows differ in length, so the lanes of a wave diverge between shuffles.
long sum_of_triangles(Kokkos::TeamPolicy<> policy, int rows) {
  using Scratch = Kokkos::View<long*, Kokkos::DefaultExecutionSpace::scratch_memory_space>;
  long total = 0;
  Kokkos::parallel_reduce(
      policy.set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size(rows))),
      KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type& team, long& result) {
        const Scratch sums(team.team_scratch(0), rows);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, rows), [&](int row) {
          long sum = 0;
          Kokkos::parallel_reduce(
              Kokkos::ThreadVectorRange(team, 5 * row), [](int i, long& s) { s += i; }, sum);
          Kokkos::single(Kokkos::PerThread(team), [&] { sums(row) = sum; });
        });
        team.team_barrier();
        long sum = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamVectorRange(team, rows), [&](int row, long& s) { s += sums(row); }, sum);
        Kokkos::single(Kokkos::PerTeam(team), [&] { result += sum; });
      },
      total);
  return total;
}

TEST(KokkosOnTheEmulator, TeamsDivergeAndJoinAgain) {
  constexpr int league = 11, rows = 37;
  long expected = 0;
  for (long row = 0; row < rows; ++row) expected += league * triangle(5 * row);
  for (const int vector_length : {1, 4, 32})
    for (const int team_size : {2, 8, 32})
      EXPECT_EQ(sum_of_triangles({league, team_size, vector_length}, rows), expected);
}

TEST(KokkosOnTheEmulator, Prints) {
  testing::internal::CaptureStdout();
  Kokkos::parallel_for(1, KOKKOS_LAMBDA(int i) { Kokkos::printf("%s %d %.1f%%", "a", i, 0.5); });
  Kokkos::fence();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "a 0 0.5%");
}

}  // namespace
