#pragma once

#include <chrono>
#include <string>

namespace Sweep {

/// On standard error: a bar on a terminal, and else one line as each step begins.
class Progress {
 public:
  /// Steps have weights that add up to `total`.
  explicit Progress(double total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void begin(const std::string& step, double weight);
  /// `part` of the current step is done.
  void update(double part) const;

 private:
  std::string status(double done) const;

  std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
  bool m_on_terminal;
  double m_total;
  double m_done = 0;
  double m_weight = 0;
  std::string m_step;
};

}  // namespace Sweep
