#pragma once

#include <functional>
#include <string>
#include <vector>

namespace Perf {

/// One way to compute something.
struct Contender {
  std::string name;
  /// Timed: from the call until the result is on the host.
  std::function<void()> run;
  /// Whether the last run's result is right. It also spoils the result for the next run.
  std::function<bool()> check;
};

/// Runs `contender` once to warm up, then `calls` times, adding each call's microseconds to
/// `samples`. Throws std::runtime_error at a wrong result.
void sample(const Contender& contender, int calls, std::vector<double>& samples);

struct Summary {
  double median;
  double spread;  ///< Between the quartiles.
};

Summary summarize(std::vector<double> samples);

}  // namespace Perf
