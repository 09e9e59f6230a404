#include "support/Reducers.hpp"
#include "support/Teams.hpp"

namespace {

using namespace Testing;
using ReduceX::ExactSum;
using Exact = ExactSum<double>;
using Accumulator = ReduceX::Superaccumulator<double>;

SPACE_SUITE(Teams);

SPACE_TEST(Teams, ATermIsWhatOneThreadLeaves) {
  const auto terms = ill_conditioned<double>(9001, 1);
  const auto x = to_view<Space>(terms);
  const Cell<Space, double> on_device("sum");
  auto shapes = team_shapes<Space>();
  if (!ReduceX::SpaceTraits<Space>::has_engine) shapes.emplace_back(4, 8);
  for (const auto& [size, lanes] : shapes) {
    const auto functor = KOKKOS_LAMBDA(const Member<Space>& team, double& sum) {
      const int i = team.league_rank() * team.team_size() + team.team_rank();
      if (i < 9001) sum += x(i);
    };
    double sum = 0;
    Kokkos::parallel_reduce("teams", Kokkos::TeamPolicy<Space>(9001 / size + 1, size, lanes),
                            functor, Exact(sum));
    EXPECT_TRUE(same_bits(sum, reference_sum(terms))) << size << " x " << lanes;
    EXPECT_EQ(ReduceX::last_launch().engine, ReduceX::Engine::kokkos);

    Kokkos::deep_copy(on_device, 5);
    Kokkos::parallel_reduce(Kokkos::TeamPolicy<Space>(0, size, lanes), functor,
                            ExactSum<double, Space>(on_device));
    EXPECT_EQ(value_of(on_device), 0);
  }
}

SPACE_TEST(Teams, ThreeLevelsGiveTheSameBitsForEveryShape) {
  constexpr int league = 7, rows = 41, columns = 37;
  const auto terms = ill_conditioned<double>(std::size_t{league} * rows * columns, 2);
  const auto x = to_view<Space>(terms);
  for (const auto& [size, lanes] : team_shapes<Space>()) {
    double sum = 0;
    int teams = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamPolicy<Space>(league, size, lanes),
        KOKKOS_LAMBDA(const Member<Space>& team, Accumulator& all, int& count) {
          Accumulator of_team;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, rows),
              [&](int row, Accumulator& of_rows) {
                Accumulator of_row;
                Kokkos::parallel_reduce(
                    Kokkos::ThreadVectorRange(team, columns),
                    [&](int c, double& term) {
                      term += x((team.league_rank() * rows + row) * columns + c);
                    },
                    Exact(of_row));
                of_rows += of_row;
              },
              Exact(of_team));
          Kokkos::single(Kokkos::PerTeam(team), [&] {
            all += of_team;
            ++count;
          });
        },
        Exact(sum), teams);
    EXPECT_TRUE(same_bits(sum, reference_sum(terms))) << size << " x " << lanes;
    EXPECT_EQ(teams, league);
  }
}

/// Sums `x` in each nested way. The team's last thread reports the results.
template <class Space>
struct EveryNestedForm {
  static constexpr int forms = 6;
  Array<Space, double> x;
  Array<Space, double> results;

  KOKKOS_FUNCTION void operator()(const Member<Space>& team) const {
    const int n = static_cast<int>(x.size());
    const auto add = [&](int i, double& sum) { sum += x(i); };
    const auto accumulate = [&](int i, Accumulator& sum) { sum += x(i); };
    double r[forms] = {};
    ReduceX::parallel_reduce(Kokkos::TeamThreadRange(team, n), add, Exact(r[0]));
    ReduceX::parallel_reduce(Kokkos::ThreadVectorRange(team, n), add, Exact(r[1]));
    Kokkos::parallel_reduce(Kokkos::TeamVectorRange(team, n), accumulate, Exact(r[2]));

    const Exact constant(r[3]);
    Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, n), accumulate, constant);

    Accumulator own;
    for (int i = team.team_rank(); i < n; i += team.team_size()) own += x(i);
    team.team_reduce(Exact(own));
    r[4] = own.round();

    Kokkos::complex<double> pair;
    int calls = 0;
    ReduceX::parallel_reduce(
        Kokkos::TeamVectorRange(team, n),
        [&](int i, Kokkos::complex<double>& sum, int& count) {
          sum += Kokkos::complex<double>(1, x(i));
          ++count;
        },
        ExactSum<Kokkos::complex<double>>(pair), calls);
    r[5] = calls == n && pair.real() == n ? pair.imag() : 12345;

    if (team.team_rank() == team.team_size() - 1) {
      Kokkos::single(Kokkos::PerThread(team), [&] {
        for (int form = 0; form < forms; ++form) results(form) = r[form];
      });
    }
  }
};

SPACE_TEST(Teams, EveryNestedFormIsExact) {
  const auto shapes = team_shapes<Space>();
  const Array<Space, double> results("results", EveryNestedForm<Space>::forms);
  std::size_t turn = 0;
  for (const auto& input : hard_inputs<double>()) {
    if (input.terms.size() > 3000) continue;
    const auto [size, lanes] = shapes[turn++ / 2 % shapes.size()];
    Kokkos::parallel_for(Kokkos::TeamPolicy<Space>(1, size, lanes),
                         EveryNestedForm<Space>{to_view<Space>(input.terms), results});
    int form = 0;
    for (const double result : to_vector(results)) {
      EXPECT_TRUE(same_bits(result, input.sum))
          << input.name << ", form " << form++ << ", " << size << " x " << lanes;
    }
  }
}

SPACE_TEST(Teams, AllThreadsMayStoreIntoOneAccumulator) {
  constexpr int league = 300;
  const Array<Space, Accumulator> sums("sums", league);
  for (const auto& [size, lanes] : team_shapes<Space>()) {
    Kokkos::parallel_for(
        Kokkos::TeamPolicy<Space>(league, size, lanes), KOKKOS_LAMBDA(const Member<Space>& team) {
          const double large = team.league_rank() % 2 == 0 ? 1e300 : 1;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, 300),
              [&](int i, double& term) { term += i % 3 == 1 ? 1 : large * (1 - i % 3); },
              Exact(sums(team.league_rank())));
        });
    for (const Accumulator& sum : to_vector(sums)) ASSERT_EQ(sum.round(), 100);
  }
}

SPACE_TEST(Teams, TeamReduceOfOneTermEach) {
  for (const auto& [size, lanes] : team_shapes<Space>()) {
    const auto terms = ill_conditioned<double>(static_cast<std::size_t>(size), 3);
    const auto x = to_view<Space>(terms);
    const Array<Space, double> results("results", terms.size());
    Kokkos::parallel_for(
        Kokkos::TeamPolicy<Space>(1, size, lanes), KOKKOS_LAMBDA(const Member<Space>& team) {
          double own = x(team.team_rank());
          team.team_reduce(Exact(own));
          Kokkos::single(Kokkos::PerThread(team), [&] { results(team.team_rank()) = own; });
        });
    EXPECT_EQ(to_vector(results), std::vector<double>(terms.size(), reference_sum(terms)));
  }
}

template <class Space>
struct ColumnsOfTeams : ColumnSums {
  KOKKOS_FUNCTION void operator()(const Member<Space>& team, std::int64_t* sums) const {
    if (team.team_rank() == 0) ColumnSums::operator()(team.league_rank(), sums);
  }
};

SPACE_TEST(Teams, AnOrdinaryArrayGoesToAPointerOrAView) {
  const ColumnsOfTeams<Space> functor{{3}};
  // On a GPU, Kokkos reduces arrays only in teams of whole warps.
  const int size = is_gpu<Space> ? 64 : team_shapes<Space>().front().first;
  const Kokkos::TeamPolicy<Space> policy(50, size);
  std::vector<std::int64_t> sums(3, 9);
  ReduceX::parallel_reduce(policy, functor, sums.data());
  EXPECT_EQ(sums, functor.expected(50));
  const Array<Space, std::int64_t> view("sums", 3);
  ReduceX::parallel_reduce(policy, functor, view);
  EXPECT_EQ(to_vector(view), sums);
}

// What a space with no engine, such as SYCL, runs for a range.
SPACE_TEST(Teams, KokkosKernelGivesTheSameBitsOverARange) {
  namespace Impl = ReduceX::Impl;
  const auto terms = ill_conditioned<double>(20000, 4);
  const Cell<Space, double> sum("sum");
  using Part = Impl::ExactPart<double, Impl::Output<typename Space::memory_space>>;
  Impl::reduce_in_kokkos(range<Space>(terms.size()), AddTerms<Space, double>{to_view<Space>(terms)},
                         Impl::Reduction<Part>(Part{{sum.data()}}));
  EXPECT_TRUE(same_bits(value_of(sum), reference_sum(terms)));
}

}  // namespace
