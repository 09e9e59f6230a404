#pragma once

// Reductions of each shape, checked under any hints. The real engines and the stand-in GPU share
// them. A `Run` is called as run(hints, count, functor, results...).

#include <gtest/gtest.h>
#include <ReduceX.hpp>

#include "Inputs.hpp"
#include "Reducers.hpp"

namespace Testing {

/// Every finish with every fence, and with every result memory and wait if `all_waits`.
/// Only an `integrated` device has unified memory.
inline std::vector<ReduceX::Hints> hint_combinations(bool all_waits, bool integrated = false) {
  using namespace ReduceX;
  std::vector memories{ResultMemory::pinned, ResultMemory::device_copy};
  if (integrated) memories.push_back(ResultMemory::unified);
  std::vector<Hints> all;
  for (const auto finish :
       {Finish::last_block, Finish::host, Finish::atomic_device_init, Finish::atomic_host_init}) {
    for (const auto fence : {Fence::device, Fence::block}) {
      std::vector<Hints> waits;
      for (const auto memory : memories) {
        for (const auto wait : {Wait::stream, Wait::poll, Wait::visible})
          waits.push_back({{}, {}, finish, fence, memory, wait});
      }
      if (!all_waits) waits = {waits[all.size() % waits.size()]};
      all.insert(all.end(), waits.begin(), waits.end());
    }
  }
  return all;
}

inline std::string describe(const ReduceX::Hints& hints, int count) {
  return std::to_string(count) + " indices, block " + std::to_string(hints.block_size.value_or(0)) +
         ", " + name(hints.finish.value()) + ", fence " + name(hints.fence.value()) + ", " +
         name(hints.result_memory.value()) + ", " + name(hints.wait.value());
}

/// Lane k of index i has term (i + k) modulo the number of terms, scaled by 2^k.
struct EightSums {
  const double* terms;
  int size;
  template <class... Sums>
  KOKKOS_FUNCTION void operator()(int i, Sums&... sums) const {
    int k = 0;
    ((sums += term(i, k), ++k), ...);
  }
  KOKKOS_FUNCTION double term(int i, int k) const { return terms[(i + k) % size] * (1 << k); }
};

struct OneSum {
  const double* terms;
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += terms[i]; }
};

template <class Run>
class Shapes {
 public:
  /// `terms` are at `on_device` too.
  Shapes(const Run& run, const std::vector<double>& terms, const double* on_device, int count)
      : m_run(run), m_count(count), m_eight{on_device, static_cast<int>(terms.size())} {
    const EightSums on_host{terms.data(), m_eight.size};
    for (int k = 0; k < 8; ++k) {
      std::vector<double> lane(static_cast<std::size_t>(count));
      for (int i = 0; i < count; ++i) lane[static_cast<std::size_t>(i)] = on_host.term(i, k);
      m_exact[k] = reference_sum(lane);
    }
  }

  /// These two can take every hint.
  void check_with_atomics(const ReduceX::Hints& hints, void (*after)(const ReduceX::Hints&)) const {
    std::tuple<double, int, float> values(1, 1, 1);
    auto& [sum, least, most] = values;
    m_run(hints, m_count, SumMinMax{}, Kokkos::Sum<double>(sum), Kokkos::Min<int>(least),
          Kokkos::Max<float>(most));
    EXPECT_EQ(values, m_sum_min_max);
    after(hints);
    m_run(hints, m_count, OneSum{m_eight.terms}, ReduceX::ExactSum<double>(sum));
    EXPECT_TRUE(same_bits(sum, m_exact[0]));
    after(hints);
  }

  void check_others(const ReduceX::Hints& hints) const {
    Packet<unsigned char, 7> odd{};
    m_run(hints, m_count, PacketFunctor<unsigned char, 7>{}, odd);
    EXPECT_EQ(odd, m_odd);
    Packet<double, 41> large{};
    m_run(hints, m_count, PacketFunctor<double, 41>{}, large);
    EXPECT_EQ(large, m_large);
    std::vector<std::int64_t> columns(5);
    m_run(hints, m_count, ColumnSums{5}, columns.data());
    EXPECT_EQ(columns, m_columns);

    using Exact = ReduceX::ExactSum<double>;
    double s[8] = {};
    m_run(hints, m_count, m_eight, Exact(s[0]), Exact(s[1]), Exact(s[2]), Exact(s[3]), Exact(s[4]),
          Exact(s[5]), Exact(s[6]), Exact(s[7]));
    for (int k = 0; k < 8; ++k) EXPECT_TRUE(same_bits(s[k], m_exact[k])) << "sum " << k;
  }

 private:
  Run m_run;
  int m_count;
  EightSums m_eight;
  double m_exact[8] = {};
  std::tuple<double, int, float> m_sum_min_max = SumMinMax::expected(m_count);
  Packet<unsigned char, 7> m_odd = PacketFunctor<unsigned char, 7>{}.expected(m_count);
  Packet<double, 41> m_large = PacketFunctor<double, 41>{}.expected(m_count);
  std::vector<std::int64_t> m_columns = ColumnSums{5}.expected(m_count);
};

/// For a reduction on a GPU that can take every hint.
inline void expect_hints_took_effect(const ReduceX::Hints& hints) {
  using namespace ReduceX;
  const Launch launch = last_launch();
  EXPECT_EQ(launch.engine, Engine::gpu);
  if (hints.block_size) {
    EXPECT_EQ(launch.block, hints.block_size);
  }
  EXPECT_EQ(launch.finish, hints.finish);
  EXPECT_EQ(launch.fence, hints.finish == Finish::host ? Fence::block : hints.fence);
  EXPECT_EQ(launch.result_memory, hints.result_memory);
  EXPECT_EQ(launch.wait,
            hints.result_memory == ResultMemory::device_copy ? Wait::stream : hints.wait);
}

}  // namespace Testing
