// Values of every size and kind in teams. None may overrun a buffer of Kokkos's.

#include <Kokkos_Core.hpp>

// Defined before ReduceX's header, so it sees none of ReduceX's overloads.
template <class... Arguments>
KOKKOS_FUNCTION void nested_from_earlier_template(const Arguments&... arguments) {
  Kokkos::parallel_reduce(arguments...);
}

#include <cmath>

#include "support/Teams.hpp"

namespace {

using namespace Testing;
using ReduceX::ExactSum;
using Exact = ExactSum<double>;
using Accumulator = ReduceX::Superaccumulator<double>;

SPACE_SUITE(TeamValues);

/// Runs `check(team)` between writing and reading team scratch, which on a host follows Kokkos's
/// buffer for reductions. Counts its wrong results, and the changed words.
template <class Space, class Check>
struct AmidScratch {
  static constexpr int words = 512;
  Cell<Space, int> wrong;

  KOKKOS_FUNCTION void operator()(const Member<Space>& team) const {
    auto* const scratch = static_cast<int*>(team.team_shmem().get_shmem(words * sizeof(int)));
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, int{words}), [&](int i) { scratch[i] = 7; });
    team.team_barrier();
    int count = Check{}(team);
    team.team_barrier();
    for (int i = 0; i < words; ++i) count += scratch[i] != 7 ? 1 : 0;
    Kokkos::atomic_add(wrong.data(), count);
  }
};

template <class Space, class Check>
void check_amid_scratch() {
  for (const auto& [size, lanes] : team_shapes<Space>()) {
    if (size * lanes > 128) continue;
    const AmidScratch<Space, Check> functor{Cell<Space, int>("wrong")};
    Kokkos::parallel_for(
        Kokkos::TeamPolicy<Space>(1, size, lanes).set_scratch_size(0, Kokkos::PerTeam(4096)),
        functor);
    EXPECT_EQ(value_of(functor.wrong), 0) << size << " x " << lanes;
  }
}

struct SeveralResults {
  template <class Team>
  KOKKOS_FUNCTION int operator()(const Team& team) const {
    double a = 0, b = 0, c = 0, most = 0;
    const Exact constant(c);
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, 100),
        [](int& i, Accumulator& x, double& y, Accumulator& z, double& highest) {
          x += i == 0 ? 1e100 : i == 99 ? -1e100 : 1.0;
          y += 2;
          z = 1.0;
          z += 2.0;
          highest = i == 97 ? NAN : 1.0;
        },
        Exact(a), Exact(b), constant, Kokkos::Max<double>(most));
    int wrong = (a != 98) + (b != 200) + (c != 300) + !ReduceX::Impl::is_nan(most);
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, 9), [](int, double& sum) { sum += 1; }, constant);
    return wrong + (c != 9);
  }
};

SPACE_TEST(TeamValues, SeveralResultsAndConstReducers) {
  check_amid_scratch<Space, SeveralResults>();
}

template <int Count>
struct ManyComponents {
  using Values = Kokkos::Array<float, Count>;
  KOKKOS_FUNCTION static Values term(float scale) {
    Values values;
    for (int c = 0; c < Count; ++c) values[c] = scale * static_cast<float>(c);
    return values;
  }

  template <class Team>
  KOKKOS_FUNCTION int operator()(const Team& team) const {
    Values nested, earlier, own = term(1);
    const auto add = [](int, ReduceX::Superaccumulator<Values>& sum) { sum += term(1); };
    Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, 5), add, ExactSum<Values>(nested));
    nested_from_earlier_template(Kokkos::TeamThreadRange(team, 5), add, ExactSum<Values>(earlier));
    team.team_reduce(ExactSum<Values>(own));
    const Values five = term(5), all = term(static_cast<float>(team.team_size()));
    int wrong = 0;

    for (int c = 0; c < Count; ++c)
      wrong += (nested[c] != five[c]) + (earlier[c] != five[c]) + (own[c] != all[c]);
    return wrong;
  }
};

SPACE_TEST(TeamValues, TheMostComponents) { check_amid_scratch<Space, ManyComponents<256>>(); }

struct Products {
  template <class Team>
  KOKKOS_FUNCTION int operator()(const Team& team) const {
    ReduceX::ProductAccumulator<double> dot;
    dot.add_product(2.0, 3.0);
    if (team.team_rank() == 0) dot.add_product(1e300, 1e300);
    if (team.team_rank() == team.team_size() - 1) dot.add_product(-1e300, 1e300);
    team.team_reduce(Exact(dot));
    return dot.round() != 6.0 * team.team_size();
  }
};

SPACE_TEST(TeamValues, TeamReduceOfProducts) { check_amid_scratch<Space, Products>(); }

struct LargeOrdinary {
  struct Counts {
    int each[400];
    void operator+=(const Counts& other) {
      for (int k = 0; k < 400; ++k) each[k] += other.each[k];
    }
  };
  template <class Team>
  int operator()(const Team& team) const {
    Counts counts{};
    ReduceX::parallel_reduce(
        Kokkos::TeamThreadRange(team, 800), [](int i, Counts& own) { ++own.each[i % 400]; },
        counts);
    return static_cast<int>(400 - std::count(counts.each, counts.each + 400, 2));
  }
};

#ifndef REDUCEX_IMPL_HAS_GPU
TEST(TeamValuesOnHost, ALargeOrdinaryValue) {
  check_amid_scratch<Kokkos::DefaultHostExecutionSpace, LargeOrdinary>();
}
#endif

/// Keeps so many doubles alive that, with an exact sum's own, 1,024 threads lack the registers.
template <class Space>
struct NearlyAllRegisters {
  int rounds;
  KOKKOS_FUNCTION void operator()(const Member<Space>& team, double& sum) const {
    constexpr int count = 22;
    double each[count];
    for (int k = 0; k < count; ++k) each[k] = k * team.league_size();
    for (int round = 0; round < rounds; ++round) {
      REDUCEX_IMPL_UNROLL
      for (int k = 0; k < count; ++k) each[k] -= each[(k + 5) % count];
    }
    sum += each[0] == 0.5 ? 0 : 1;
  }
};

SPACE_TEST(TeamValues, TheLargestTeamOfAFunctorRunsExactlyToo) {
  const NearlyAllRegisters<Space> functor{3};
  const int size =
      Kokkos::TeamPolicy<Space>(3, 1).team_size_max(functor, Kokkos::ParallelReduceTag{});
  double total = 0;
  Kokkos::parallel_reduce(Kokkos::TeamPolicy<Space>(3, size), functor, Exact(total));
  EXPECT_EQ(total, 3 * size);
}

}  // namespace
