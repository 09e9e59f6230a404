// Lennard-Jones energy and virial over a neighbour list, which is shuffled between runs.

#include <ReduceX.hpp>
#include <cinttypes>
#include <cstdio>
#include <random>
#include <set>
#include <vector>

#include "Common.hpp"

struct EnergyVirial {
  double energy = 0;
  double virial[6] = {};  // xx, yy, zz, xy, xz, yz

  KOKKOS_FUNCTION EnergyVirial& operator+=(const EnergyVirial& other) {
    energy += other.energy;
    for (int k = 0; k < 6; ++k) virial[k] += other.virial[k];
    return *this;
  }
#if KOKKOS_VERSION < 40000
  // Kokkos 3 needs this for its own sum.
  void operator+=(const volatile EnergyVirial& other) volatile {
    const_cast<EnergyVirial&>(*this) += const_cast<const EnergyVirial&>(other);
  }
#endif
};

template <>
struct ReduceX::Components<EnergyVirial> {
  using scalar = double;
  static constexpr int count = 7;
};

template <>
struct Kokkos::reduction_identity<EnergyVirial> {
  KOKKOS_FUNCTION static EnergyVirial sum() { return {}; }
};

namespace {

constexpr int edge = 40;
constexpr int atoms = edge * edge * edge;
constexpr double spacing = 1.1;

struct Pair {
  int i, j;
};

/// Each atom of a cubic lattice, paired with those at most two sites away.
std::vector<Pair> neighbour_list() {
  std::vector<Pair> pairs;
  for (int i = 0; i < atoms; ++i) {
    for (int offset = 63; offset < 125; ++offset) {
      const int x = i % edge + offset % 5 - 2;
      const int y = i / edge % edge + offset / 5 % 5 - 2;
      const int z = i / (edge * edge) + offset / 25 - 2;
      if (std::min({x, y, z}) >= 0 && std::max({x, y, z}) < edge)
        pairs.push_back({i, x + edge * (y + edge * z)});
    }
  }
  return pairs;
}

struct LennardJones {
  Kokkos::View<double* [3]> position;
  Kokkos::View<Pair*> pairs;

  // One pair a call: an inner loop over a plain double would round in the list's order.
  KOKKOS_FUNCTION void operator()(int p, EnergyVirial& sum) const {
    double d[3];
    for (int k = 0; k < 3; ++k) d[k] = position(pairs(p).i, k) - position(pairs(p).j, k);
    const double r2 = 1 / (d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
    const double r6 = r2 * r2 * r2;
    const double force = 24 * r6 * (2 * r6 - 1) * r2;
    sum.energy += 4 * r6 * (r6 - 1);
    for (int k = 0; k < 3; ++k) sum.virial[k] += d[k] * d[k] * force;
    sum.virial[3] += d[0] * d[1] * force;
    sum.virial[4] += d[0] * d[2] * force;
    sum.virial[5] += d[1] * d[2] * force;
  }
};

int run() {
  std::vector<Pair> pairs = neighbour_list();
  const Kokkos::View<double* [3]> position("position", atoms);
  Kokkos::parallel_for(
      atoms, KOKKOS_LAMBDA(int i) {
        for (int k = 0, site = i; k < 3; ++k, site /= edge)
          position(i, k) = spacing * (site % edge + 0.1 * Example::noise(3 * i + k));
      });
  const LennardJones functor{position, Kokkos::View<Pair*>("pairs", pairs.size())};
  std::printf("%d atoms, %zu pairs, on %s\n\n%-4s %-12s %-23s %-23s %-17s %8s\n", atoms,
              pairs.size(), Kokkos::DefaultExecutionSpace::name(), "run", "reducer", "energy",
              "virial xy", "fingerprint", "time/us");

  std::mt19937 random(1);
  std::set<std::uint64_t> rounded_results;
  std::set<std::uint64_t> exact_results;
  constexpr int runs = 4;
  for (int turn = 1; turn <= runs; ++turn) {
    std::shuffle(pairs.begin(), pairs.end(), random);
    Kokkos::deep_copy(functor.pairs,
                      Kokkos::View<Pair*, Kokkos::HostSpace>(pairs.data(), pairs.size()));
    EnergyVirial sum;
    const auto report = [&](const char* name, const auto& reducer, auto& results) {
      const double time = Example::median_microseconds(
          [&] { Kokkos::parallel_reduce("energy", pairs.size(), functor, reducer); });
      const std::uint64_t fingerprint = ReduceX::fingerprint_term(0, sum);  // Of all 7 numbers.
      std::printf("%-4d %-12s %-23.17g %-23.17g %016" PRIx64 "  %8.0f\n", turn, name, sum.energy,
                  sum.virial[3], fingerprint, time);
      results.insert(fingerprint);
    };
    report("Kokkos::Sum", Kokkos::Sum<EnergyVirial>(sum), rounded_results);
    report("ExactSum", ReduceX::ExactSum<EnergyVirial>(sum), exact_results);
  }
  std::printf("\nDifferent results in %d runs: Kokkos::Sum %zu, ExactSum %zu.\n", runs,
              rounded_results.size(), exact_results.size());
  return exact_results.size() == 1 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return run();
}
