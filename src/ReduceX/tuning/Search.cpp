#include <ReduceX/tuning/Search.hpp>
#include <algorithm>
#include <limits>
#include <numeric>

namespace ReduceX::Impl {

namespace {

constexpr double noise = 0.01;

// The call at which each round begins, and how many candidates it keeps beside the defaults.
constexpr std::size_t first_round = 2;
constexpr std::pair<std::size_t, std::size_t> later_rounds[] = {{27, 9}, {60, 3}};

template <class T>
std::vector<std::optional<T>> choices(bool is_fixed, const std::vector<std::optional<T>>& all) {
  return is_fixed ? std::vector<std::optional<T>>(1) : all;
}

}  // namespace

double Search::Candidate::median() const {
  return times.empty() ? std::numeric_limits<double>::infinity() : times[(times.size() - 1) / 2];
}

std::vector<Search::Candidate> Search::candidates_for(const Request& request) {
  const Hints& fixed = request.hints;
  std::vector<Candidate> all(1);
  const auto occupancies =
      choices<Occupancy>(fixed.occupancy.has_value(),
                         {Occupancy::automatic(), Occupancy::max(), Occupancy::fraction(1, 2)});
  const auto finishes =
      choices<Finish>(fixed.finish || !request.host_may_join, {Finish::last_block, Finish::host});
  for (const auto& block_size : choices<int>(fixed.block_size.has_value(), {512, 256, 1024, 128})) {
    for (const auto& occupancy : occupancies) {
      for (const auto& finish : finishes)
        all.push_back({{occupancy, block_size, finish, {}, {}, {}}});
    }
  }
  return all;
}

Search::Search(std::vector<Candidate> candidates, std::size_t trials)
    : m_candidates(std::move(candidates)), m_contenders(m_candidates.size()), m_trials(trials) {
  std::iota(m_contenders.begin(), m_contenders.end(), 0);
  for (const auto& [first_call, count] : later_rounds) {
    if (trials > first_call) keep_fastest(count);
  }
  choose_best();
}

void Search::keep_fastest(std::size_t count) {
  // Where asynchronous calls have not ended yet, their candidates' order is kept.
  std::sort(m_contenders.begin() + 1, m_contenders.end(), [&](int a, int b) {
    return std::pair((*this)[a].median(), a) < std::pair((*this)[b].median(), b);
  });
  m_contenders.resize(std::min(m_contenders.size(), count + 1));
}

int Search::next_trial() {
  ++calls;
  if (is_settled()) return no_trial;
  const std::size_t call = m_trials++;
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

  // A candidate that lost a round stays out; one that was dropped before its time came does not.
  if (timed.times.size() == 1 &&
      std::find(m_contenders.begin(), m_contenders.end(), candidate) == m_contenders.end()) {
    m_contenders.push_back(candidate);
  }
  choose_best();
}

void Search::choose_best() {
  m_best = *std::min_element(m_contenders.begin(), m_contenders.end(), [&](int a, int b) {
    return (*this)[a].median() < (*this)[b].median();
  });
  if (best().median() > (1 - noise) * m_candidates[0].median()) m_best = 0;
}

}  // namespace ReduceX::Impl
