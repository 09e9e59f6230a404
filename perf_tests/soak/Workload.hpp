#pragma once

// Reductions over any stretch of one array, whose results the host knows from prefix sums in
// integers, at a cost that does not depend on the stretch.

#include <ReduceX.hpp>
#include <algorithm>
#include <cmath>
#include <random>

namespace Soak {

using Space = Kokkos::DefaultExecutionSpace;
using Values = Kokkos::View<double*>;
using Range = Kokkos::RangePolicy<Space>;

struct Add {
  Values x;
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += x(i); }
};
struct AddSquares {
  Values x;
  KOKKOS_FUNCTION void operator()(int i, ReduceX::ProductAccumulator<double>& sum) const {
    sum.add_product(x(i), x(i));
  }
};
struct AddBeside {
  Values x;
  KOKKOS_FUNCTION void operator()(int i, ReduceX::Superaccumulator<double>& sum, int& last,
                                  std::int64_t& count) const {
    sum += 3 * 0x1p900;
    sum += x(i);
    sum -= 3 * 0x1p900;
    if (i > last) last = i;
    ++count;
  }
};
struct AddIndices {
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += i; }
};
struct AddBox {
  Values x;
  int first, width;
  KOKKOS_FUNCTION void operator()(int i, int j, double& sum) const {
    sum += x(first + i * width + j);
  }
};
struct AddByTeams {
  Values x;
  int first;
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team,
                                  double& sum) const {
    sum += x(first + team.league_rank());
  }
};

/// Whole numbers of up to 52 bits. Their sums round, and those of their squares fit 128 bits.
class Data {
 public:
  explicit Data(int size) : x("x", static_cast<std::size_t>(size)), m_sums(1), m_squares(1) {
    std::mt19937_64 random(1);
    const auto host = Kokkos::create_mirror_view(x);
    for (int i = 0; i < size; ++i) {
      const std::int64_t value = static_cast<std::int64_t>(random()) >> (12 + random() % 8 * 4);
      host(i) = static_cast<double>(value);
      m_sums.push_back(m_sums.back() + value);
      m_squares.push_back(m_squares.back() + __int128_t{value} * value);
    }
    Kokkos::deep_copy(x, host);
  }

  double sum(int first, int end) const { return between(m_sums, first, end); }
  double squares(int first, int end) const { return between(m_squares, first, end); }

  Values x;

 private:
  // The compiler's conversion rounds to nearest.
  static double between(const std::vector<__int128_t>& before, int first, int end) {
    return static_cast<double>(before[static_cast<std::size_t>(end)] -
                               before[static_cast<std::size_t>(first)]);
  }

  std::vector<__int128_t> m_sums, m_squares;
};

}  // namespace Soak
