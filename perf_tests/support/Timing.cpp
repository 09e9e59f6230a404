#include "Timing.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>

namespace Perf {

void sample(const Contender& contender, int calls, std::vector<double>& samples) {
  using Clock = std::chrono::steady_clock;
  for (int call = -1; call < calls; ++call) {
    const auto start = Clock::now();
    contender.run();
    const std::chrono::duration<double, std::micro> time = Clock::now() - start;
    if (!contender.check()) throw std::runtime_error(contender.name + " gave a wrong result");
    if (call >= 0) samples.push_back(time.count());
  }
}

Summary summarize(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const std::size_t count = samples.size();
  return {(samples.at((count - 1) / 2) + samples[count / 2]) / 2,
          samples[3 * count / 4] - samples[count / 4]};
}

}  // namespace Perf
