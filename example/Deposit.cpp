// Cloud-in-cell deposition of clustered particles on a periodic mesh, shuffled between runs.

#include <ReduceX.hpp>
#include <cstdio>
#include <random>
#include <vector>

#include "Common.hpp"
#include "Options.hpp"

namespace {

constexpr int edge = 64;
using Mesh = Kokkos::View<double***>;

struct Particle {
  double position[3];
  double mass;
};

std::vector<Particle> clustered_particles() {
  std::vector<Particle> particles(1 << 19);
  int i = 0;
  for (Particle& particle : particles) {
    for (int k = 0; k < 3; ++k) {
      const double offset = 2 * Example::noise(4 * i + k) - 1;
      particle.position[k] =
          edge * (1 + Example::noise(-3 * (i % 20) - k - 1) + 0.2 * offset * offset * offset);
    }
    particle.mass = 0.5 + Example::noise(4 * i++ + 3);
  }
  return particles;
}

struct AtomicAdd {
  Mesh rho;
  KOKKOS_FUNCTION void operator()(int i, int j, int k, double mass) const {
    Kokkos::atomic_add(&rho(i, j, k), mass);
  }
};

struct ExactAdd {
  ReduceX::ExactScatter<double> rho;
  KOKKOS_FUNCTION void operator()(int i, int j, int k, double mass) const {
    rho.access()(i, j, k) += mass;
  }
};

template <class Add>
void deposit(const Kokkos::View<Particle*>& particles, const Add& add) {
  Kokkos::parallel_for(
      "deposit", particles.size(), KOKKOS_LAMBDA(int p) {
        for (int corner = 0; corner < 8; ++corner) {
          int cell[3];
          double mass = particles(p).mass;
          for (int k = 0; k < 3; ++k) {
            const auto below = static_cast<int>(particles(p).position[k]);
            const double part = particles(p).position[k] - below;
            const int upper = corner >> k & 1;
            cell[k] = (below + upper) % edge;
            mass *= upper != 0 ? part : 1 - part;
          }
          add(cell[0], cell[1], cell[2], mass);
        }
      });
}

int cells_that_differ(const Mesh& a, const Mesh& b) {
  int count = 0;
  Kokkos::parallel_reduce(
      a.size(), KOKKOS_LAMBDA(int i, int& sum) { sum += a.data()[i] != b.data()[i] ? 1 : 0; },
      count);
  return count;
}

int run(const Example::Options& options) {
  std::vector<Particle> order = clustered_particles();
  const Kokkos::View<Particle*> particles("particles", order.size());
  const Mesh rho("rho", edge, edge, edge);
  const Mesh first[] = {Mesh("atomic", edge, edge, edge), Mesh("exact", edge, edge, edge)};
  const auto scatter = ReduceX::create_scatter_view(rho);
  std::printf("%zu particles on %d^3 cells, on %s\n\n%-4s %-20s %-28s %s\n", order.size(), edge,
              Kokkos::DefaultExecutionSpace::name(), "run", "method",
              "cells that differ from run 1", "time/ms");

  std::mt19937 random(1);
  int exact_differences = 0;
  for (int turn = 1; turn <= options.steps; ++turn) {
    std::shuffle(order.begin(), order.end(), random);
    Kokkos::deep_copy(particles,
                      Kokkos::View<Particle*, Kokkos::HostSpace>(order.data(), order.size()));
    for (const int exact : {0, 1}) {
      if (!(exact != 0 ? options.reducex : options.kokkos)) continue;
      const Kokkos::Timer timer;
      if (exact != 0) {
        deposit(particles, ExactAdd{scatter});
        scatter.drain_into(rho);
      } else {
        Kokkos::deep_copy(rho, 0);
        deposit(particles, AtomicAdd{rho});
      }
      Kokkos::fence();
      const double time = 1e3 * timer.seconds();
      if (turn == 1) Kokkos::deep_copy(first[exact], rho);
      const int differences = cells_that_differ(rho, first[exact]);
      exact_differences += exact * differences;
      std::printf("%-4d %-20s %-28d %.2f\n", turn,
                  exact != 0 ? "ExactScatter" : "Kokkos::atomic_add", differences, time);
    }
  }
  return exact_differences == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto options = Example::Options::parse(argc, argv, 3);
  if (options) return run(*options);
  std::fputs("usage: deposit [--only kokkos|reducex] [--steps COUNT]\n", stderr);
  return 2;
}
