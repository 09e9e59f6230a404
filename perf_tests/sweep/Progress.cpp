#include "Progress.hpp"

#include <unistd.h>
#include <cmath>
#include <iostream>

namespace Sweep {

namespace {
constexpr std::size_t bar_width = 24;
constexpr const char* clear_line = "\r\033[K";
}  // namespace

Progress::Progress(double total) : m_on_terminal(isatty(STDERR_FILENO) != 0), m_total(total) {}

Progress::~Progress() {
  if (m_on_terminal) std::cerr << clear_line;
}

void Progress::begin(const std::string& step, double weight) {
  m_done += m_weight;
  m_weight = weight;
  m_step = step;
  if (!m_on_terminal) std::cerr << status(m_done / m_total) << '\n';
  update(0);
}

void Progress::update(double part) const {
  if (!m_on_terminal) return;
  const double done = (m_done + part * m_weight) / m_total;
  std::string bar(static_cast<std::size_t>(done * bar_width), '#');
  bar.resize(bar_width, '.');
  std::cerr << clear_line << '[' << bar << "] " << status(done) << std::flush;
}

std::string Progress::status(double done) const {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - m_start;
  std::string text = std::to_string(std::lround(100 * done)) + "%";
  if (done > 0.01)
    text += ", " + std::to_string(std::lround(elapsed.count() * (1 - done) / done)) + " s left";
  return text + ": " + m_step;
}

}  // namespace Sweep
