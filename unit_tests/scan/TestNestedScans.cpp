#include "Record.hpp"
#include "support/Teams.hpp"

#ifndef KOKKOS_ENABLE_SYCL

namespace {

using namespace Testing;
using ReduceX::ExactSum;
using ReduceX::Superaccumulator;

SPACE_SUITE(NestedScans);

/// Scans each column, which is a stretch of the terms, by a team's threads, by all its lanes,
/// or by one thread's lanes.
template <class Space, class T>
struct Columns {
  Record<Space, T> record;
  Array<Space, int> offsets;
  Array<Space, T> totals;
  bool by_team, by_lanes, unrounded;

  KOKKOS_FUNCTION void operator()(const Member<Space>& team) const {
    T total = 7;
    Superaccumulator<T> sum = T{7};
    const auto result = unrounded ? ExactSum<T>(sum) : ExactSum<T>(total);
    const int column =
        by_team ? team.league_rank() : team.league_rank() * team.team_size() + team.team_rank();
    if (column >= totals.extent_int(0)) return;
    if (by_team && by_lanes) {
      Kokkos::parallel_scan(Kokkos::TeamVectorRange(team, offsets(column), offsets(column + 1)),
                            record, result);
      if (team.team_rank() != column % team.team_size()) return;
    } else if (by_team) {
      // All of a thread's lanes make each call.
      const auto once = [&](int i, T& prefix, bool final) {
        if (!final) return record(i, prefix, false);
        Kokkos::single(Kokkos::PerThread(team), [&] { record(i, prefix, true); });
      };
      Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, offsets(column), offsets(column + 1)),
                            once, result);
      if (team.team_rank() != column % team.team_size()) return;
    } else {
      Kokkos::parallel_scan(Kokkos::ThreadVectorRange(team, offsets(column), offsets(column + 1)),
                            record, result);
    }
    Kokkos::single(Kokkos::PerThread(team),
                   [&] { totals(column) = unrounded ? sum.round() : total; });
  }
};

template <class Space, class T>
void check_columns() {
  auto columns = hard_scans<T>(8, 23);
  for (const std::size_t length : {72U, 129U}) {
    for (const auto& input : scan_inputs<T>(length)) columns.push_back(input);
  }
  columns.push_back(scan_inputs<T>(600, {"one tiny term"})[0]);
  std::vector<T> terms, prefixes, totals;
  std::vector<int> lengths;
  for (const auto& column : columns) {
    terms.insert(terms.end(), column.terms.begin(), column.terms.end());
    prefixes.insert(prefixes.end(), column.prefixes.begin(), column.prefixes.end() - 1);
    totals.push_back(column.prefixes.back());
    lengths.push_back(static_cast<int>(column.terms.size()));
  }
  for (const auto& [threads, lanes] : team_shapes<Space>()) {
    for (const auto& [by_team, by_lanes] : {std::pair(false, true), {true, false}, {true, true}}) {
      SCOPED_TRACE(testing::Message() << threads << " x " << lanes << ", by team: " << by_team
                                      << ", by lanes: " << by_lanes);
      const Columns<Space, T> scan{Record<Space, T>(terms),
                                   to_view<Space>(offsets_of(lengths)),
                                   Array<Space, T>("totals", totals.size()),
                                   by_team,
                                   by_lanes,
                                   lanes == 4};
      Kokkos::parallel_for(
          Kokkos::TeamPolicy<Space>(static_cast<int>(totals.size()), threads, lanes), scan);
      EXPECT_TRUE(scan.record.saw(prefixes));
      EXPECT_TRUE(same_bits(to_vector(scan.totals), totals));
    }
  }
}

SPACE_TEST(NestedScans, EveryPrefixOfEachColumn) {
  check_columns<Space, double>();
  check_columns<Space, float>();
}

}  // namespace

#endif
