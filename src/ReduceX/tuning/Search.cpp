#include <ReduceX/tuning/Search.hpp>
#include <algorithm>
#include <limits>
#include <numeric>

namespace ReduceX::Impl {

namespace {

constexpr double not_timed = std::numeric_limits<double>::infinity();
constexpr double noise = 0.01;

// The call at which each round begins, and how many candidates it keeps beside the defaults.
constexpr std::size_t first_round = 2;
constexpr std::pair<std::size_t, std::size_t> later_rounds[] = {{40, 9}, {68, 3}};

template <class T>
std::vector<std::optional<T>> choices(bool is_fixed, const std::vector<std::optional<T>>& all) {
  return is_fixed ? std::vector<std::optional<T>>(1) : all;
}

}  // namespace

Search::Search(const Hints& fixed, bool host_may_join) : m_candidates{{{}, {}, not_timed}} {
  const auto occupancies =
      choices<Occupancy>(fixed.occupancy.has_value(),
                         {Occupancy::automatic(), Occupancy::max(), Occupancy::fraction(1, 2)});
  const auto finishes =
      choices<Finish>(fixed.finish || !host_may_join, {Finish::last_block, Finish::host});
  for (const auto& block_size : choices<int>(fixed.block_size.has_value(), {512, 256, 1024, 128})) {
    for (const auto& occupancy : occupancies) {
      for (const auto& finish : finishes) {
        const bool one_fence =
            fixed.fence || finish == Finish::host || fixed.finish == Finish::host;
        for (const auto& fence : choices<Fence>(one_fence, {Fence::block, Fence::device})) {
          m_candidates.push_back({{occupancy, block_size, finish, fence, {}, {}}, {}, not_timed});
        }
      }
    }
  }
  m_contenders.resize(m_candidates.size());
  std::iota(m_contenders.begin(), m_contenders.end(), 0);
}

void Search::keep_fastest(std::size_t count) {
  // Where asynchronous calls have not ended yet, their candidates' order is kept.
  std::sort(m_contenders.begin() + 1, m_contenders.end(),
            [&](int a, int b) { return std::pair(median(a), a) < std::pair(median(b), b); });
  m_contenders.resize(std::min(m_contenders.size(), count + 1));
}

int Search::next_trial() {
  if (is_settled()) return no_trial;
  const std::size_t call = m_calls++;
  if (call < first_round) return 0;  // These warm the caches up.
  for (const auto& [first_call, count] : later_rounds) {
    if (call == first_call) keep_fastest(count);
  }
  return m_contenders[(call - first_round) % m_contenders.size()];
}

void Search::report(int candidate, double microseconds) {
  Candidate& timed = m_candidates[static_cast<std::size_t>(candidate)];
  timed.times.insert(std::upper_bound(timed.times.begin(), timed.times.end(), microseconds),
                     microseconds);
  timed.median = timed.times[(timed.times.size() - 1) / 2];

  // A candidate that lost a round stays out; one that was dropped before its time came does not.
  if (timed.times.size() == 1 &&
      std::find(m_contenders.begin(), m_contenders.end(), candidate) == m_contenders.end()) {
    m_contenders.push_back(candidate);
  }
  m_best = *std::min_element(m_contenders.begin(), m_contenders.end(),
                             [&](int a, int b) { return median(a) < median(b); });
  if (median(m_best) > (1 - noise) * median(0)) m_best = 0;
}

}  // namespace ReduceX::Impl
