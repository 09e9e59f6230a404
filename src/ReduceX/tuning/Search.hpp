#pragma once

#include <ReduceX/tuning/Hints.hpp>
#include <vector>

namespace ReduceX::Impl {

/// Autotuning of one label and size class, by successive halving: every candidate gets one call,
/// and ever fewer get ever more. No candidate weakens a promise. Not thread-safe.
class Search {
 public:
  static constexpr std::size_t max_calls = 100;
  static constexpr int no_trial = -1;

  /// What `fixed` has is not varied.
  Search(const Hints& fixed, bool host_may_join);

  /// The candidate for the next call, or `no_trial`.
  int next_trial();
  /// Times may come late, in any order, or never.
  void report(int candidate, double microseconds);

  const Hints& hints(int candidate) const {
    return m_candidates[static_cast<std::size_t>(candidate)].hints;
  }
  /// The best so far. It has no hints unless some beat the defaults by more than noise.
  const Hints& best() const { return hints(m_best); }
  bool is_settled() const { return m_calls == max_calls; }

 private:
  struct Candidate {
    Hints hints;
    std::vector<double> times;
    double median;
  };

  double median(int candidate) const {
    return m_candidates[static_cast<std::size_t>(candidate)].median;
  }
  void keep_fastest(std::size_t count);

  std::vector<Candidate> m_candidates;  // The first is the defaults.
  std::vector<int> m_contenders;
  std::size_t m_calls = 0;
  int m_best = 0;
};

}  // namespace ReduceX::Impl
