// Draws from a weighted distribution by searching its cumulative sum. That sum is taken with
// several numbers of threads, and on the GPU if there is one.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <ReduceX.hpp>
#include <cstdio>
#include <functional>
#include <numeric>
#include <vector>

#include "Common.hpp"

namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;
constexpr int items = 1 << 20;
constexpr int draws = 100000;

/// In single precision, as such tables often are. The weights span a factor of 10,000.
template <class Space>
struct Cumulate {
  Kokkos::View<float*, Space> below{"below", items};  ///< The weight of all earlier items.

  KOKKOS_FUNCTION static float weight(int item) {
    return static_cast<float>(1 / (1e-4 + Example::noise(item)));
  }
  KOKKOS_FUNCTION void operator()(int item, float& sum, bool final) const {
    if (final) below(item) = sum;
    sum += weight(item);
  }
};

using Picks = std::array<int, draws>;
struct Run {
  Picks ordinary, exact;
};

/// The items that one fixed sequence of random numbers picks.
template <class Space>
void draw(const Cumulate<Space>& table, float total, Picks& picks) {
  const auto below = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), table.below);
  int seed = items;
  for (int& low : picks) {
    const double target = Example::noise(seed++) * total;
    low = 0;
    for (int high = items; low + 1 < high;) {
      const int middle = (low + high) / 2;
      (below(middle) <= target ? low : high) = middle;
    }
  }
}

template <class Space>
void sample_on(Run& run) {
  const Cumulate<Space> table;
  const Kokkos::RangePolicy<Space> all(0, items);
  float total = 0;
  Kokkos::parallel_scan("cdf", all, table, total);
  draw(table, total, run.ordinary);
  Kokkos::parallel_scan("cdf", all, table, ReduceX::ExactSum<float>(total));
  draw(table, total, run.exact);
}

/// For a Kokkos with no threads, this does in turn what they would: each sums a stretch, and then
/// scans it from the sum of the earlier stretches.
template <class Sum, class Round>
void imitate(int threads, const Round& round, Picks& picks) {
  const Cumulate<Host> table;
  Sum earlier{}, running{};
  for (int thread = 0; thread < threads; ++thread) {
    Sum own{};
    running = earlier;
    for (int item = items * thread / threads; item < items * (thread + 1) / threads; ++item) {
      table.below(item) = round(running);
      running += table.weight(item);
      own += table.weight(item);
    }
    earlier += own;
  }
  draw(table, round(running), picks);
}

/// Kokkos fixes its number of threads when it starts, so each run has a process of its own.
bool in_new_process(char* program, int threads, const std::function<void()>& work) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    std::string flag = "--kokkos-num-threads=" + std::to_string(threads),
                quiet = "--kokkos-disable-warnings";
    char* arguments[] = {program, flag.data(), quiet.data(), nullptr};
    int count = 3;
    Kokkos::initialize(count, arguments);
    work();
    Kokkos::finalize();
    _exit(0);
  }
  int status = 1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int differences(const Picks& a, const Picks& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus(), std::not_equal_to());
}

}  // namespace

int main(int /*argc*/, char** argv) {
  void* const shared =
      mmap(nullptr, 2 * sizeof(Run), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return std::perror("sample: mmap"), 1;
  Run &first = static_cast<Run*>(shared)[0], &other = static_cast<Run*>(shared)[1];

  std::printf(
      "%d draws from %d weighted items. How many pick another item than with one thread?\n\n",
      draws, items);
  std::printf("%-24s %14s %14s\n", "cumulative sum on", "Kokkos's scan", "ExactSum");
  bool right = in_new_process(argv[0], 1, [&] { sample_on<Host>(first); });
  const auto compare = [&](const std::string& name, int threads,
                           const std::function<void()>& work) {
    right = in_new_process(argv[0], threads, work) && right && other.exact == first.exact;
    std::printf("%-24s %14d %14d\n", name.c_str(), differences(other.ordinary, first.ordinary),
                differences(other.exact, first.exact));
  };

  const bool has_threads = std::string(Host::name()) != "Serial";
  for (const int threads : {3, 4, 8}) {
    const std::string name = std::to_string(threads) + " threads";
    if (has_threads) {
      compare(name, threads, [&] { sample_on<Host>(other); });
    } else {
      compare(name + ", imitated", 1, [&] {
        imitate<float>(threads, [](float sum) { return sum; }, other.ordinary);
        imitate<ReduceX::Superaccumulator<float>>(
            threads, [](const auto& sum) { return sum.round(); }, other.exact);
      });
    }
  }
  if (!std::is_same_v<Device, Host>) compare(Device::name(), 1, [&] { sample_on<Device>(other); });
  if (!has_threads)
    std::puts("\nThis Kokkos has no threads, so one loop did their shares in turn.");
  std::puts(right ? "\nWith ExactSum, every run drew the same items."
                  : "\nA run failed, or ExactSum drew other items.");
  return right ? 0 : 1;
}
