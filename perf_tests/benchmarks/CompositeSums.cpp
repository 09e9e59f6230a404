#include "Comparison.hpp"

namespace Perf {

template <int Count>
struct Totals {
  double item[Count] = {};
  KOKKOS_FUNCTION Totals& operator+=(const Totals& other) {
    for (int k = 0; k < Count; ++k) item[k] += other.item[k];
    return *this;
  }
  // For Kokkos 3.
  KOKKOS_FUNCTION void operator+=(const volatile Totals& other) volatile {
    for (int k = 0; k < Count; ++k) item[k] = item[k] + other.item[k];
  }
};

}  // namespace Perf

template <int Count>
struct ReduceX::Components<Perf::Totals<Count>> {
  using scalar = double;
  static constexpr int count = Count;
};

namespace Perf {

namespace {

using ReduceX::ExactSum;

template <class Space>
constexpr int power = is_gpu<Space> ? 24 : 22;
template <class Space>
constexpr std::size_t size = std::size_t{1} << power<Space>;

/// Reads each component from its own array.
template <class Space, int Count>
struct AddFields {
  Array<Space, double> x;
  KOKKOS_FUNCTION void operator()(int i, Totals<Count>& sum) const {
    for (int k = 0; k < Count; ++k) sum.item[k] += x(k * size<Space> + i);
  }
};

template <class Space, int Count>
void add_struct(double limit) {
  compare(title<Space>("struct of " + std::to_string(Count), two_to_the(power<Space>)),
          {{"exact", "Kokkos", is_gpu<Space> ? limit : 1.3}}, [] {
            const auto pattern = spread_pattern<double>(20);
            const AddFields<Space, Count> functor{repeat<Space>(pattern, Count * size<Space>)};
            Totals<Count> expected;
            for (int k = 0; k < Count; ++k)
              expected.item[k] = sum_of_repeat(pattern, size<Space>, k * size<Space>);
            const auto found = std::make_shared<Totals<Count>>();
            const auto within = [=](double allowance) {
              return [=] {
                const Totals<Count> sums = std::exchange(*found, {});
                return std::equal(
                    sums.item, sums.item + Count, expected.item,
                    [=](double a, double b) { return std::abs(a - b) <= allowance * std::abs(b); });
              };
            };
            const Kokkos::RangePolicy<Space> all(0, size<Space>);
            return std::vector<Contender>{
                {"Kokkos", [=] { Kokkos::parallel_reduce(all, functor, *found); },
                 within(rounding_allowance<double>(size<Space>))},
                {"exact",
                 [=] { Kokkos::parallel_reduce(all, functor, ExactSum<Totals<Count>>(*found)); },
                 within(0)}};
          });
}

constexpr int team_terms = 64;

/// Each team sums its terms with `Reducer<double>` into an `Inner`, and hands that on.
template <class Space, class Reducer, class Inner>
struct AddTeams {
  Array<Space, double> x;
  KOKKOS_FUNCTION void operator()(const typename Kokkos::TeamPolicy<Space>::member_type& team,
                                  Inner& sum) const {
    Inner inner;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, team_terms),
        [&](int j, double& term) { term += x(team.league_rank() * team_terms + j); },
        Reducer(inner));
    Kokkos::single(Kokkos::PerTeam(team), [&] { sum += inner; });
  }
};

template <class Space>
void add_nested(int team_size) {
  compare(title<Space>("nested, teams of " + std::to_string(team_size), two_to_the(power<Space>)),
          {{"exact", "Kokkos", is_gpu<Space> ? 3.0 : 0}}, [=] {
            const auto pattern = spread_pattern<double>(20);
            const auto x = repeat<Space>(pattern, size<Space>);
            const double expected = sum_of_repeat(pattern, size<Space>);
            const Kokkos::TeamPolicy<Space> teams(size<Space> / team_terms, team_size);
            using Exact = ExactSum<double>;
            return std::vector{
                contender("Kokkos", expected, rounding_allowance<double>(size<Space>),
                          [=](double& sum) {
                            Kokkos::parallel_reduce(
                                teams, AddTeams<Space, Kokkos::Sum<double>, double>{x}, sum);
                          }),
                contender("exact", expected, 0, [=](double& sum) {
                  Kokkos::parallel_reduce(teams, AddTeams<Space, Exact, Exact::value_type>{x},
                                          Exact(sum));
                })};
          });
}

}  // namespace

void add_composite_sums() {
  using Space = Kokkos::DefaultExecutionSpace;
  add_struct<Space, 4>(1.0);
  add_struct<Space, 8>(1.5);
  add_struct<Space, 20>(1.5);
  add_nested<Space>(is_gpu<Space> ? 64 : 1);
  if (is_gpu<Space>) add_nested<Space>(32);
}

}  // namespace Perf
