// Reductions whose functors do real work, with no hints.

#include "Comparison.hpp"
#include "support/Formulas.hpp"

namespace Perf {

namespace {

using Space = Kokkos::DefaultExecutionSpace;

template <Formula Which>
void add_formula(int size) {
  constexpr double limit = is_gpu<Space> ? 1.03 : 1.2;
  compare(title<Space>(std::string("functor/") + formula_names[static_cast<int>(Which)],
                       std::to_string(size)),
          {{"tuned", "Kokkos", limit}, {"exact", "Kokkos", limit}}, [=] {
            const Reduced<Space, Which> work{Fields<Space>(size)};
            const Kokkos::RangePolicy<Space> all(0, size);
            // Kokkos's result is the reference, as each kernel may fuse a term's operations in its
            // own way.
            double expected = 0;
            work.run(all, expected);
            const double allowance = takes_least<Which> ? 1e-14 : 1e-9;
            std::vector contenders{contender("Kokkos", expected, allowance,
                                             [=](double& result) { work.run(all, result); }),
                                   contender("tuned", expected, allowance, [=](double& result) {
                                     work.run(ReduceX::tune(all), result);
                                   })};
            if constexpr (!takes_least<Which>)
              contenders.push_back(contender("exact", expected, allowance, [=](double& sum) {
                Kokkos::parallel_reduce(all, work, ReduceX::ExactSum<double>(sum));
              }));
            return contenders;
          });
}

template <int... Each>
void add_formulas(int size, std::integer_sequence<int, Each...> /*each*/) {
  (add_formula<static_cast<Formula>(Each)>(size), ...);
}

struct TeamTerms {
  static constexpr int length = 256;
  Array<Space, double> x;
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Space>::member_type& team,
                                  double& sum) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, length),
                         [&](int j) { sum += x(team.league_rank() * length + j); });
  }
};

void add_teams(int league, int team_size) {
  constexpr double limit = is_gpu<Space> ? 1.03 : 1.2;
  compare(title<Space>("functor/teams of " + std::to_string(team_size), std::to_string(league)),
          {{"tuned", "Kokkos", limit}, {"exact", "Kokkos", limit}}, [=] {
            const std::size_t size = std::size_t(league) * TeamTerms::length;
            const auto pattern = whole_pattern<double>();
            const TeamTerms terms{repeat<Space>(pattern, size)};
            const double expected = sum_of_repeat(pattern, size);
            const Kokkos::TeamPolicy<Space> teams(league, team_size);
            return std::vector{
                contender("Kokkos", expected, 0,
                          [=](double& sum) { Kokkos::parallel_reduce(teams, terms, sum); }),
                contender("tuned", expected, 0,
                          [=](double& sum) {
                            Kokkos::parallel_reduce(ReduceX::tune(teams), terms, sum);
                          }),
                contender("exact", expected, 0, [=](double& sum) {
                  Kokkos::parallel_reduce(teams, terms, ReduceX::ExactSum<double>(sum));
                })};
          });
}

}  // namespace

void add_functors() {
  for (const int size : is_gpu<Space> ? std::vector{4000, 50000, 400000, 2000000, 8000000, 30000000}
                                      : std::vector{50000, 2000000})
    add_formulas(size, std::make_integer_sequence<int, std::size(formula_names)>{});
  for (const int league : {64, 4096, 100000}) {
    for (const int team_size : is_gpu<Space> ? std::vector{32, 128} : std::vector{1})
      add_teams(league, team_size);
  }
}

}  // namespace Perf
