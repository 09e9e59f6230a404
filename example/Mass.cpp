// The total mass of a field whose densities span 38 orders of magnitude, summed in several orders.

#include <ReduceX.hpp>
#include <cinttypes>
#include <cstdio>

#include "Common.hpp"

namespace {

using Field = Kokkos::View<double*>;
constexpr int edge = 192;
constexpr int cells = edge * edge * edge;
constexpr double cell_volume = 1.0 / cells;

/// A dense core in thin, lumpy gas. It uses only operations that every machine rounds alike.
KOKKOS_FUNCTION double density(int cell) {
  const int x = cell % edge - edge / 2;
  const int y = cell / edge % edge - edge / 2;
  const int z = cell / (edge * edge) - edge / 2;
  const double falloff = 1 / (1 + (x * x + y * y + z * z) / 900.0);
  double value = 1e12 * (1 + Example::noise(cell));
  for (int power = 0; power < 26; ++power) value *= falloff;
  return value;
}

/// Stores the cells `step` apart, which changes nothing but the order of the sum.
void fill(const Field& rho, std::int64_t step) {
  Kokkos::parallel_for(
      "fill", cells,
      KOKKOS_LAMBDA(int i) { rho(i) = density(static_cast<int>(i * step % cells)); });
}

template <class Reducer>
void total_mass(const Field& rho, const Reducer& reducer) {
  Kokkos::parallel_reduce(
      "mass", cells, KOKKOS_LAMBDA(int i, double& sum) { sum += rho(i) * cell_volume; }, reducer);
}

int run() {
  const Field rho("rho", cells);
  std::printf("Total mass of %d^3 cells on %s (%s)\n\n", edge,
              Kokkos::DefaultExecutionSpace::name(),
              ReduceX::device_name(Kokkos::DefaultExecutionSpace()).c_str());
  std::printf("%-10s %-12s %-24s %-17s %11s %9s\n", "order", "reducer", "mass", "bits", "error/ulp",
              "time/us");

  // The true sum, one term at a time on the host.
  ReduceX::Superaccumulator<double> truth;
  for (int cell = 0; cell < cells; ++cell) truth += density(cell) * cell_volume;
  const double ulp = std::nextafter(truth.round(), INFINITY) - truth.round();

  bool all_exact = true;
  for (const auto& [order, step] : {std::pair("forward", 1),
                                    {"backward", cells - 1},
                                    {"strided", 36865},
                                    {"scattered", 2654435}}) {
    fill(rho, step);
    double mass = 0;
    const auto report = [&, order = order](const char* name, const auto& reducer) {
      const double time = Example::median_microseconds([&] { total_mass(rho, reducer); });
      auto excess = truth;
      excess -= mass;
      std::printf("%-10s %-12s %-24.17g %016" PRIx64 "  %11.2f %9.1f\n", order, name, mass,
                  Example::bits_of(mass), -excess.round() / ulp, time);
    };
    report("Kokkos::Sum", Kokkos::Sum<double>(mass));
    report("ExactSum", ReduceX::ExactSum<double>(mass));
    all_exact = all_exact && mass == truth.round();
  }
  std::puts(all_exact ? "\nExactSum gave the correctly rounded mass in every order."
                      : "\nExactSum gave a wrong mass.");
  return all_exact ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return run();
}
