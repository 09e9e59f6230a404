#pragma once

#include <ReduceX/tuning/Defaults.hpp>
#include <map>
#include <tuple>
#include <vector>

namespace ReduceX::Impl {

/// Autotuning of one label and size class, by successive halving: every candidate gets one call,
/// and ever fewer get ever more. No candidate weakens a promise. Not thread-safe.
class Search {
 public:
  static constexpr std::size_t max_calls = 100;
  static constexpr int no_trial = -1;

  struct Candidate {
    Hints hints;
    std::vector<double> times = {};  ///< In microseconds, from the least.
    double median() const;           ///< Infinite if there are none.
  };

  /// The first is the defaults. What the code has set is not varied.
  static std::vector<Candidate> candidates_for(const Request& request);

  /// It goes on from so many `trials`, which have given the candidates their times.
  explicit Search(std::vector<Candidate> candidates, std::size_t trials = 0);

  /// The candidate for the next call, or `no_trial`.
  int next_trial();
  /// Times may come late, in any order, or never.
  void report(int candidate, double microseconds);

  const std::vector<Candidate>& candidates() const { return m_candidates; }
  const Candidate& operator[](int number) const {
    return m_candidates[static_cast<std::size_t>(number)];
  }
  /// The best so far. It is the defaults, unless some other has beaten those by more than noise.
  const Candidate& best() const { return (*this)[m_best]; }
  int best_number() const { return m_best; }
  std::size_t trials() const { return m_trials; }
  bool is_settled() const { return m_trials == max_calls; }
  bool has_choices() const { return m_candidates.size() > 1; }

  std::int64_t calls = 0, last_calls = 0;  ///< Of this run, and of the last that has ended.

 private:
  void keep_fastest(std::size_t count);
  void choose_best();

  std::vector<Candidate> m_candidates;
  std::vector<int> m_contenders;
  std::size_t m_trials;
  int m_best = 0;
};

/// The kind, rank, bytes of a value, size class, label and device. A size class is the lengths that
/// have one number of bits.
using SearchKey = std::tuple<Kind, int, std::size_t, int, std::string, std::string>;
using Searches = std::map<SearchKey, std::shared_ptr<Search>, std::less<>>;

}  // namespace ReduceX::Impl
