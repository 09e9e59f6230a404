// Level means and column integrals of a field whose columns are spread over the ranks, once by a
// team loop and once by ReduceX.

#include <cinttypes>
#include <cstdio>

#include "Common.hpp"
#include "Options.hpp"
#include "Ranks.hpp"

namespace Profile {

using Team = Kokkos::TeamPolicy<>::member_type;
using Line = Kokkos::View<double*>;
using ReduceX::Axes;

constexpr int all_columns = 86400, levels = 72;

/// This rank's columns.
struct Field {
  int first, columns;
  Kokkos::View<double**, Kokkos::LayoutRight> moisture{"moisture", std::size_t(columns), levels};
  Line thickness{"thickness", levels}, totals{"totals", levels},
      integrals{"integrals", std::size_t(columns)};

  KOKKOS_FUNCTION void fill(int c, int k) const {
    if (c == 0) thickness(k) = 1 + Example::noise(-k);
    moisture(c, k) = Example::noise((first + c) * levels + k) / (1 << k / 3);
  }
  KOKKOS_FUNCTION void operator()(int c, int k, double& sum) const {
    sum += moisture(c, k) * thickness(k);
  }
};

Kokkos::MDRangePolicy<Kokkos::Rank<2, Kokkos::Iterate::Right, Kokkos::Iterate::Right>> box_of(
    const Field& f) {
  return {{0, 0}, {f.columns, levels}};
}

void with_kokkos(const Field& f) {
  Kokkos::parallel_for(
      "totals", Kokkos::TeamPolicy<>(levels, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
        const int k = team.league_rank();
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, f.columns),
            [&](int c, double& sum) { sum += f.moisture(c, k); }, f.totals(k));
      });
#ifdef EXAMPLE_HAS_MPI
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), f.totals);
  MPI_Allreduce(MPI_IN_PLACE, host.data(), levels, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  Kokkos::deep_copy(f.totals, host);
#endif
  Kokkos::parallel_for(
      "integrals", Kokkos::TeamPolicy<>(f.columns, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
        const int c = team.league_rank();
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, levels), [&](int k, double& sum) { f(c, k, sum); },
            f.integrals(c));
      });
}

void with_reducex(const Field& f) {
#ifdef EXAMPLE_HAS_MPI
  ReduceX::Mpi::sum_axes(f.moisture, Axes<0>{}, f.totals, MPI_COMM_WORLD);
#else
  ReduceX::sum_axes(f.moisture, Axes<0>{}, f.totals);
#endif
  ReduceX::reduce_axes<ReduceX::ExactSum<double>>("integrals", box_of(f), Axes<1>{}, f,
                                                  f.integrals);
}

void show(const char* name, const Example::Ranks& ranks, const Field& f,
          void (*reduce)(const Field&)) {
  const double time = Example::median_microseconds([&] { reduce(f), Kokkos::fence(); });
  Kokkos::parallel_for("means", levels, KOKKOS_LAMBDA(int k) { f.totals(k) /= all_columns; });
  std::uint64_t of_integrals = 0;
  Kokkos::parallel_reduce(
      "fingerprint", f.columns,
      KOKKOS_LAMBDA(int c, std::uint64_t& sum) {
        sum += ReduceX::fingerprint_term(f.first + c, f.integrals(c));
      },
      of_integrals);
  Example::Ranks::add_up(of_integrals);
  const std::uint64_t of_means = ReduceX::fingerprint(f.totals);
  if (ranks.rank == 0)
    std::printf("%-10s %016" PRIx64 " %016" PRIx64 " %10.1f\n", name, of_means, of_integrals, time);
}

int run(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto options = Example::Options::parse(argc, argv, 1);
  if (!options) return std::fputs("usage: profile [--only kokkos|reducex]\n", stderr), 2;
  const Example::Ranks ranks;
  const int first = all_columns * ranks.rank / ranks.ranks;
  const Field f{first, all_columns * (ranks.rank + 1) / ranks.ranks - first};
  Kokkos::parallel_for("fill", box_of(f), KOKKOS_LAMBDA(int c, int k) { f.fill(c, k); });
  if (ranks.rank == 0) {
    std::printf("%d columns of %d levels, on %s, %d rank%s\n\n%-10s %-16s %-16s %10s\n",
                all_columns, levels, Kokkos::DefaultExecutionSpace::name(), ranks.ranks,
                ranks.ranks == 1 ? "" : "s", "", "level means", "integrals", "us");
  }
  if (options->kokkos) show("team loop", ranks, f, with_kokkos);
  if (options->reducex) show("ReduceX", ranks, f, with_reducex);
  return 0;
}

}  // namespace Profile

int main(int argc, char** argv) { return Example::Ranks::run(Profile::run, argc, argv); }
