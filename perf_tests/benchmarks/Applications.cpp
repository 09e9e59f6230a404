// What exactness costs in the kernels of real codes: inner loops, teams and costly functors.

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

KOKKOS_FORCEINLINE_FUNCTION double value_of(double sum) { return sum; }
KOKKOS_FORCEINLINE_FUNCTION double value_of(const Accumulator& sum) { return sum.round(); }

/// The slow way to an exact sum, which checks the fast one: each term goes straight to the words.
struct Checker {
  Accumulator sum;
  KOKKOS_FUNCTION void operator+=(double term) {
    ReduceX::Impl::Sums::of(sum, 0).add_to_words(ReduceX::Impl::bit_cast<std::uint64_t>(term));
  }
};
KOKKOS_FUNCTION double value_of(const Checker& checker) { return checker.sum.round(); }

/// A contender whose kernel fills `found`.
template <class Policy, class F>
Contender filling(const char* name, const Policy& policy, const F& functor,
                  const Expected<double>& expected) {
  return {name, [=] { Kokkos::parallel_for(policy, functor), Kokkos::fence(); }, expected.check()};
}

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
  compare(atoms_title("forces", edge), {{"exact", "Kokkos", on_gpu ? 1.8 : 2.5}}, [=] {
    const Atoms<Space> atoms(edge);
    const Vector found("found", 3 * atoms.count), expected("expected", found.size());
    const Range all(0, atoms.count);
    Kokkos::parallel_for(all, Forces<Checker>{atoms, expected});
    return std::vector{
        filling("Kokkos", all, Forces<double>{atoms, found}, {found, expected, 1e-9}),
        filling("exact", all, Forces<Accumulator>{atoms, found}, {found, expected, 0})};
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
    Checker own;
    atoms.for_pairs(
        i, [&](double energy, double /*fx*/, double /*fy*/, double /*fz*/) { own += energy; });
    sum += own.sum;
  }
};

void add_energy(int edge) {
  const double limit = on_gpu ? 1.05 : 0;
  compare(atoms_title("energy", edge),
          {{"each pair exact", "Kokkos", on_gpu ? 1.3 : 1.5},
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

/// Row i has `length` terms, which lie side by side unless they are `interleaved` with other rows'.
struct Rows {
  Vector terms, sums;
  int length;
  bool interleaved;
  KOKKOS_FORCEINLINE_FUNCTION double term(int i, int k) const {
    return terms(interleaved ? k * sums.size() + i : std::size_t{1} * i * length + k);
  }
  Rows into(const Vector& other) const { return {terms, other, length, interleaved}; }
};

template <class Sum>
struct OwnSums {
  Rows rows;
  KOKKOS_FUNCTION void operator()(int i) const {
    Sum sum{};
    for (int k = 0; k < rows.length; ++k) sum += rows.term(i, k);
    rows.sums(i) = value_of(sum);
  }
};

template <class Reducer>
struct NestedSums {
  Rows rows;
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Space>::member_type& team) const {
    const int i = team.league_rank() * team.team_size() + team.team_rank();
    const double* const terms = &rows.terms(std::size_t{1} * i * rows.length);
    double sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, rows.length), [&](int k, double& own) { own += terms[k]; },
        Reducer(sum));
    rows.sums(i) = sum;
  }
};

void add_rows(bool nested, int length, int binades, double limit) {
  const int power = on_gpu ? (nested ? 25 : 24) : 21;
  const std::string what = (nested ? "nested sums of " : "own sums of ") + std::to_string(length) +
                           "/" + std::to_string(binades) + " binades";
  compare(title<Space>(what, two_to_the(power)), {{"exact", "Kokkos", limit}}, [=] {
    const int count = (1 << power) / length;
    const Rows rows{repeat<Space>(spread_pattern<double>(binades), std::size_t{1} << power),
                    Vector("found", count), length, on_gpu && !nested};
    const Vector expected("expected", count);
    const Range all(0, count);
    Kokkos::parallel_for(all, OwnSums<Checker>{rows.into(expected)});
    const Expected<double> near{rows.sums, expected, std::ldexp(length * length, binades / 2 - 52)},
        same{rows.sums, expected, 0};
    if (!nested)
      return std::vector{filling("Kokkos", all, OwnSums<double>{rows}, near),
                         filling("exact", all, OwnSums<Accumulator>{rows}, same)};
    const int team_size = on_gpu ? 4 : 1;
    const Kokkos::TeamPolicy<Space> teams(count / team_size, team_size,
                                          on_gpu ? std::min(length, 32) : 1);
    return std::vector{filling("Kokkos", teams, NestedSums<Kokkos::Sum<double>>{rows}, near),
                       filling("exact", teams, NestedSums<Exact>{rows}, same)};
  });
}

}  // namespace

void add_applications() {
  add_forces(on_gpu ? 96 : 32);
  for (const int edge : on_gpu ? std::vector{32, 48, 64, 101} : std::vector{32}) add_energy(edge);
  for (const int binades : {20, 70, 200, 1900}) {
    add_rows(false, 16, binades, !on_gpu || binades > 70 ? 0 : binades == 20 ? 1.5 : 2);
    for (const int length : {16, 128})
      add_rows(true, length, binades, binades > 20 ? 0 : on_gpu ? 1.5 : 3.5);
  }
}

}  // namespace Perf
