// Molecular dynamics with half-list forces, once with atomics and once exactly. The two structs
// below are all that differs.

#include <cinttypes>
#include <cstdio>

#include "../Options.hpp"
#include "Slabs.hpp"

namespace Md {

struct WithKokkos {
  static constexpr const char* name = "Kokkos";
  Crystal crystal;

  void find_forces(const Slabs& slabs) const {
    const Crystal& c = crystal;
    Kokkos::deep_copy(c.force, 0);
    Kokkos::parallel_for(
        "forces", Range(c.first, c.end), KOKKOS_LAMBDA(int i) {
          double own[3] = {};
          c.for_pairs(i, [&](int j, double /*energy*/, const double* f) {
            for (int d = 0; d < 3; ++d) own[d] += f[d], Kokkos::atomic_add(&c.force(j, d), -f[d]);
          });
          for (int d = 0; d < 3; ++d) Kokkos::atomic_add(&c.force(i, d), own[d]);
        });
    for (const Link& link : slabs.links)
      Slabs::swap_rows(c.force, link.ghosts, link.ahead, link.lent, link.behind, true);
  }

  template <class Terms>
  double sum(const Terms& terms) const {
    double total = 0;
    Kokkos::parallel_reduce("energy", Range(crystal.first, crystal.end), terms,
                            Kokkos::Sum<double>(total));
    Slabs::add_up(total);
    return total;
  }
};

struct WithReduceX {
  static constexpr const char* name = "ReduceX";
  using Row = Kokkos::Array<double, 3>;
  Crystal crystal;
  ReduceX::ExactScatter<double> scatter = ReduceX::create_scatter_view(crystal.force);

  void find_forces(const Slabs& slabs) const {
    const Crystal& c = crystal;
    const auto force = scatter.access();
    // An atom's list has one order on any machine, so `own` may round.
    Kokkos::parallel_for(
        "forces", Range(c.first, c.end), KOKKOS_LAMBDA(int i) {
          double own[3] = {};
          c.for_pairs(i, [&](int j, double /*energy*/, const double* f) {
            for (int d = 0; d < 3; ++d) own[d] += f[d];
            force(j) -= Row{f[0], f[1], f[2]};
          });
          force(i) += Row{own[0], own[1], own[2]};
        });
    // The forces on ghosts go to their owners unrounded.
    for (const Link& link : slabs.links) {
      Kokkos::View<std::uint64_t*> packet;
      scatter.pack(cells_of(link.ghosts), packet);
      scatter.add_packed(cells_of(link.lent), Slabs::swap(packet, link.ahead, link.behind));
    }
    scatter.drain_into(Kokkos::DefaultExecutionSpace(), c.force);
  }

  template <class Terms>
  double sum(const Terms& terms) const {
    scatter.check();
    ReduceX::Superaccumulator<double> total;
    Kokkos::parallel_reduce("energy", Range(crystal.first, crystal.end), terms,
                            ReduceX::ExactSum<double>(total));
    Slabs::add_up(total);
    return total.round();
  }

  static Atoms cells_of(const Atoms& list) {
    const Atoms cells("cells", 3 * list.size());
    Kokkos::parallel_for(
        "cells", cells.size(), KOKKOS_LAMBDA(int k) { cells(k) = 3 * list(k / 3) + k % 3; });
    return cells;
  }
};

struct Energy {
  Crystal c;
  KOKKOS_FUNCTION void operator()(int i, double& sum) const {
    for (int d = 0; d < 3; ++d) sum += c.velocity(i, d) * c.velocity(i, d) / 2;
    c.for_pairs(i, [&](int /*j*/, double energy, const double* /*f*/) { sum += energy; });
  }
};

/// Half a step's kick, and then a drift for so long.
void move(const Crystal& c, double kick, double drift) {
  Kokkos::parallel_for(
      "move", Range(c.first, c.end), KOKKOS_LAMBDA(int i) {
        for (int d = 0; d < 3; ++d) {
          c.velocity(i, d) += kick * c.force(i, d);
          c.position(i, d) += drift * c.velocity(i, d);
        }
      });
}

/// Of the positions and velocities, in the atoms' global order.
std::uint64_t hash_of(const Crystal& c) {
  std::uint64_t hash = 0;
  Kokkos::parallel_reduce(
      "hash", Range(3 * c.first, 3 * c.end),
      KOKKOS_LAMBDA(int k, std::uint64_t& sum) {
        sum += ReduceX::fingerprint_term(k, c.position(k / 3, k % 3)) +
               ReduceX::fingerprint_term(3 * atoms + k, c.velocity(k / 3, k % 3));
      },
      hash);
  Slabs::add_up(hash);
  return hash;
}

template <class Way>
void simulate(const Slabs& slabs, int steps) {
  constexpr double dt = 0.004;
  const Crystal c{slabs.first_of(slabs.rank), slabs.first_of(slabs.rank + 1)};
  const Way way{c};
  Kokkos::parallel_for("lattice", atoms, KOKKOS_LAMBDA(int i) { c.place(i); });
  rebuild_lists(c);
  way.find_forces(slabs);
  const double start = way.sum(Energy{c});

  const Kokkos::Timer timer;
  for (int step = 1; step <= steps; ++step) {
    move(c, dt / 2, dt);
    for (const Link& link : slabs.links)
      Slabs::swap_rows(c.position, link.lent, link.behind, link.ghosts, link.ahead, false);
    if (step % 10 == 0) rebuild_lists(c);
    way.find_forces(slabs);
    move(c, dt / 2, 0);
  }
  Kokkos::fence();
  const double time = 1e6 * timer.seconds() / steps;
  const double drift = way.sum(Energy{c}) / start - 1;
  const std::uint64_t hash = hash_of(c);
  if (slabs.rank == 0)
    std::printf("%-8s %016" PRIx64 " %24.16e %10.1f\n", Way::name, hash, drift, time);
}

int run(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto options = Example::Options::parse(argc, argv, 1000);
  if (!options) return std::fputs("usage: md [--only kokkos|reducex] [--steps COUNT]\n", stderr), 2;
  const Slabs slabs;
  if (slabs.rank == 0) {
    std::printf("%d atoms for %d steps, on %s, %d rank%s\n\n%-8s %-16s %24s %10s\n", atoms,
                options->steps, Kokkos::DefaultExecutionSpace::name(), slabs.ranks,
                slabs.ranks == 1 ? "" : "s", "", "hash", "energy drift", "us a step");
  }
  if (options->kokkos) simulate<WithKokkos>(slabs, options->steps);
  if (options->reducex) simulate<WithReduceX>(slabs, options->steps);
  return 0;
}

}  // namespace Md

int main(int argc, char** argv) { return Example::Ranks::run(Md::run, argc, argv); }
