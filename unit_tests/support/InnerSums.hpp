#pragma once

// Sums of each seam input within one kernel, in each way that a kernel can. `Flags` is a type of
// the including file, so that the code is compiled with that file's flags.

#include "Teams.hpp"

namespace Testing {

template <class Space, class T, bool Products, class Flags>
struct InnerSums {
  using Sum =
      std::conditional_t<Products, ReduceX::ProductAccumulator<T>, ReduceX::Superaccumulator<T>>;
  static constexpr int factors = Products ? 2 : 1;
  Array<Space, T> terms, sums;
  Array<Space, int> offsets;

  KOKKOS_FUNCTION int length(int row) const { return offsets(row + 1) - offsets(row); }
  KOKKOS_FUNCTION void add(int row, int k, Sum& sum) const {
    const int at = factors * (offsets(row) + k);
    if constexpr (Products) {
      sum.add_product(terms(at), terms(at + 1));
    } else {
      sum += terms(at);
    }
  }
};

template <class Rows>
struct SumInThread {
  Rows rows;
  KOKKOS_FUNCTION void operator()(int row) const {
    typename Rows::Sum sum;
    for (int k = 0; k < rows.length(row); ++k) rows.add(row, k, sum);
    rows.sums(row) = sum.round();
  }
};

/// Each index of a nested range adds `run` terms.
template <class Rows, class Space, class T>
struct SumInLanes {
  Rows rows;
  int run;
  KOKKOS_FUNCTION void operator()(const Member<Space>& team) const {
    const int row = team.league_rank(), length = rows.length(row);
    T sum;
    const auto add_run = [&](int i, typename Rows::Sum& own) {
      for (int k = i * run; k < length && k < (i + 1) * run; ++k) rows.add(row, k, own);
    };
    Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(team, (length + run - 1) / run), add_run,
                            ReduceX::ExactSum<T>(sum));
    Kokkos::single(Kokkos::PerTeam(team), [&] { rows.sums(row) = sum; });
  }
};

/// One call of a reduction's functor adds a whole row.
template <class Rows>
struct SumInCall {
  Rows rows;
  KOKKOS_FUNCTION void operator()(int row, typename Rows::Sum& sum) const {
    for (int k = 0; k < rows.length(row); ++k) rows.add(row, k, sum);
  }
};

template <class Space, class T, bool Products, class Flags>
void check_inner_sums() {
  using Rows = InnerSums<Space, T, Products, Flags>;
  const auto& inputs = seam_inputs<T>(Products);
  std::vector<T> terms;
  std::vector<int> offsets{0};
  for (const auto& input : inputs) {
    terms.insert(terms.end(), input.terms.begin(), input.terms.end());
    offsets.push_back(static_cast<int>(terms.size()) / Rows::factors);
  }
  const Rows rows{to_view<Space>(terms), Array<Space, T>("sums", inputs.size()),
                  to_view<Space>(offsets)};
  const auto check = [&](const char* way, const auto& policy, const auto& functor) {
    Kokkos::deep_copy(rows.sums, T{7});
    Kokkos::parallel_for(policy, functor);
    const auto found = to_vector(rows.sums);
    for (std::size_t row = 0; row < inputs.size(); ++row)
      ASSERT_TRUE(same_bits(found[row], inputs[row].sum)) << way << ", " << inputs[row].name;
  };
  const Kokkos::TeamPolicy<Space> teams(static_cast<int>(inputs.size()), 1, 4);
  check("own", range<Space>(inputs.size()), SumInThread<Rows>{rows});
  check("nested", teams, SumInLanes<Rows, Space, T>{rows, 1});
  check("nested runs", teams, SumInLanes<Rows, Space, T>{rows, 3});
  check("many lanes", Kokkos::TeamPolicy<Space>(static_cast<int>(inputs.size()), 1, 32),
        SumInLanes<Rows, Space, T>{rows, 1});
  for (std::size_t row = 0; row < inputs.size(); row += 11) {
    T sum = 7;
    Kokkos::parallel_reduce(Kokkos::RangePolicy<Space>(row, row + 1), SumInCall<Rows>{rows},
                            ReduceX::ExactSum<T>(sum));
    ASSERT_TRUE(same_bits(sum, inputs[row].sum)) << "call, " << inputs[row].name;
  }
}

template <class Space, class Flags>
void check_inner_sums() {
  check_inner_sums<Space, double, false, Flags>();
  check_inner_sums<Space, float, false, Flags>();
  check_inner_sums<Space, double, true, Flags>();
  check_inner_sums<Space, float, true, Flags>();
}

}  // namespace Testing
