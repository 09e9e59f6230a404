// What exactness costs in the kernels of real codes: inner loops and costly functors.

#include "Outputs.hpp"
#include "support/Atoms.hpp"

namespace Perf {

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Space>;
using Vector = Array<Space, double>;
using Exact = ReduceX::ExactSum<double>;
using Accumulator = ReduceX::Superaccumulator<double>;
constexpr bool on_gpu = is_gpu<Space>;

template <class Sum>
struct Forces {
  Atoms<Space> atoms;
  Vector force;
  KOKKOS_FUNCTION void operator()(int i) const {
    Sum x{}, y{}, z{};
    atoms.for_pairs(
        i, [&](double /*energy*/, double fx, double fy, double fz) { x += fx, y += fy, z += fz; });
    force(3 * i) = value_of(x), force(3 * i + 1) = value_of(y), force(3 * i + 2) = value_of(z);
  }
};

std::string atoms_title(const char* what, int edge) {
  return title<Space>(what, std::to_string(edge * edge * edge) + " atoms");
}

void add_forces(int edge) {
  compare(atoms_title("forces", edge), {{"exact", "Kokkos", on_gpu ? 1.6 : 1.7}}, [=] {
    const Atoms<Space> atoms(edge);
    const Vector found("found", 3 * atoms.count), expected("expected", found.size());
    const Range all(0, atoms.count);
    Kokkos::parallel_for(all, Forces<Checker<double>>{atoms, expected});
    return std::vector{filling("Kokkos", all, Forces<double>{atoms, found},
                               Expected<double>{found, expected, 1e-9}),
                       filling("exact", all, Forces<Accumulator>{atoms, found},
                               Expected<double>{found, expected, 0})};
  });
}

template <class Sum>
struct Energy {
  Atoms<Space> atoms;
  KOKKOS_FUNCTION void operator()(int i, Sum& sum) const {
    atoms.for_pairs(
        i, [&](double energy, double /*fx*/, double /*fy*/, double /*fz*/) { sum += energy; });
  }
};

/// The same terms, each straight into the words.
struct CheckEnergy {
  Atoms<Space> atoms;
  KOKKOS_FUNCTION void operator()(int i, Accumulator& sum) const {
    Checker<double> own;
    atoms.for_pairs(
        i, [&](double energy, double /*fx*/, double /*fy*/, double /*fz*/) { own += energy; });
    ReduceX::Impl::Sums::of(sum, 0).add(own.words);
  }
};

void add_energy(int edge) {
  const double limit = on_gpu ? 1.05 : 0;
  compare(atoms_title("energy", edge),
          {{"each pair exact", "Kokkos", on_gpu ? 1.3 : 1.4},
           {"each atom exact", "Kokkos", limit},
           {"tuned", "Kokkos", limit}},
          [=] {
            const Atoms<Space> atoms(edge);
            const Range all(0, atoms.count);
            const Energy<double> rounded{atoms};
            double expected = 0;
            Kokkos::parallel_reduce(all, CheckEnergy{atoms}, Exact(expected));
            return std::vector{
                contender("Kokkos", expected, 1e-9,
                          [=](double& sum) { Kokkos::parallel_reduce(all, rounded, sum); }),
                contender("tuned", expected, 1e-9,
                          [=](double& sum) {
                            Kokkos::parallel_reduce(ReduceX::tune(all), rounded, sum);
                          }),
                contender("each atom exact", expected, 1e-13,
                          [=](double& sum) { Kokkos::parallel_reduce(all, rounded, Exact(sum)); }),
                contender("each pair exact", expected, 0, [=](double& sum) {
                  Kokkos::parallel_reduce(all, Energy<Accumulator>{atoms}, Exact(sum));
                })};
          });
}

}  // namespace

void add_applications() {
  add_forces(on_gpu ? 96 : 32);
  for (const int edge : on_gpu ? std::vector{32, 48, 64, 101} : std::vector{32}) add_energy(edge);
}

}  // namespace Perf
