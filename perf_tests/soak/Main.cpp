// Runs reductions of mixed kinds, with random hints, sizes, instances and places for their results,
// from several threads, and checks each.

#include <CLI/CLI.hpp>
#include <cstdio>
#include <future>

#include "Workload.hpp"

namespace Soak {
namespace {

using namespace ReduceX;

constexpr bool is_gpu = SpaceTraits<Space>::is_gpu;
constexpr int size_bits = is_gpu ? 21 : 14;

class Runner {
 public:
  Runner(const Data& data, unsigned seed) : m_data(data), m_random(seed), m_queued("queued", 256) {
    Kokkos::deep_copy(m_queued, -0.5);
  }

  /// Throws std::runtime_error at a wrong result.
  void run(long count) {
    for (m_number = 0; m_number < count; ++m_number) {
      if (below(5000) == 0) renew_instance();
      reduce_once();
      if (m_expected.size() == m_queued.size()) check_queue();
    }
    check_queue();
  }

 private:
  int below(int limit) { return static_cast<int>(m_random() % static_cast<unsigned>(limit)); }

  template <class T>
  void perhaps_set(Hints& hints, std::initializer_list<T> choices) {
    if (below(3) != 0) hints.set(choices.begin()[below(static_cast<int>(choices.size()))]);
  }

  Hints random_hints() {
    Hints hints;
    perhaps_set(hints, {Occupancy::max(), Occupancy::avoid_max(),
                        Occupancy::fraction(1, 3).offset(1), Occupancy::blocks(1 + below(700))});
    perhaps_set(hints, {BlockSize{32 << below(5)}, BlockSize{8 + below(505)}});
    perhaps_set(hints, {Finish::last_block, Finish::host, Finish::atomic_device_init,
                        Finish::atomic_host_init});
    perhaps_set(hints, {Fence::device, Fence::block});
    perhaps_set(hints, {ResultMemory::automatic, ResultMemory::pinned, ResultMemory::device_copy});
    perhaps_set(hints, {Wait::stream, Wait::poll, Wait::visible});
    if (below(20) == 0) hints.set(Autotune{});
    return hints;
  }

  void renew_instance() {
#ifdef REDUCEX_IMPL_HAS_GPU
    m_spaces[1] = Kokkos::Experimental::partition_space(Space(), std::vector{1})[0];
#endif
  }

  void expect(double found, double expected, long number) const {
    if (found == expected) return;
    char text[120];
    std::snprintf(text, sizeof text, "reduction %ld gave %a, not %a", number, found, expected);
    throw std::runtime_error(text);
  }

  /// Calls `reduce(result)` with a rank-0 View on the host, or one on the device, checked later.
  template <class Reduce>
  void into_either(double expected, const Reduce& reduce) {
    if (below(3) == 0) {
      reduce(Kokkos::View<double>(m_queued.data() + m_expected.size()));
      m_expected.emplace_back(expected, m_number);
    } else {
      double found = -0.5;
      reduce(Kokkos::View<double, Kokkos::HostSpace>(&found));
      expect(found, expected, m_number);
    }
  }

  template <class Policy, class F>
  void exact_sum(const Policy& policy, const F& functor, double expected) {
    into_either(expected, [&](const auto& result) {
      using Memory = typename std::decay_t<decltype(result)>::memory_space;
      Kokkos::parallel_reduce("soak", policy, functor, ExactSum<double, Memory>(result));
    });
  }

  /// The results are queued, so that calls of every kind overlap with this one.
  void sum_rows(const Space& space, const Hints& hints, int first, int length) {
    const int rows = 1 + below(std::min(40, static_cast<int>(m_queued.size() - m_expected.size()))),
              width = length / rows;
    reduce_axes<ExactSum<double>>(
        "soak", tune(Kokkos::MDRangePolicy<Kokkos::Rank<2>>(space, {0, 0}, {rows, width}), hints),
        Axes<1>{}, AddBox{m_data.x, first, width},
        Values(m_queued.data() + m_expected.size(), rows));
    for (int row = 0; row < rows; ++row)
      m_expected.emplace_back(m_data.sum(first + row * width, first + (row + 1) * width), m_number);
  }

  void reduce_once() {
    const int length = below(1 << below(size_bits + 1));
    const int first = below((1 << size_bits) - length);
    const int end = first + length;
    const Space& space = m_spaces[below(2)];
    const Hints hints = random_hints();
    const auto range = tune(Range(space, first, end), hints);
    const Values& x = m_data.x;
    switch (below(8)) {
      case 0:
        return exact_sum(range, Add{x}, m_data.sum(first, end));
      case 1:
        return exact_sum(range, AddSquares{x}, m_data.squares(first, end));
      case 2: {
        const int width = 1 + below(300);
        const Kokkos::MDRangePolicy<Kokkos::Rank<2>> box(space, {0, 0}, {length / width, width});
        return exact_sum(tune(box, hints), AddBox{x, first, width},
                         m_data.sum(first, end - length % width));
      }
      case 3:
        return exact_sum(Kokkos::TeamPolicy<>(space, length % 2000, 1), AddByTeams{x, first},
                         m_data.sum(first, first + length % 2000));
      case 4:
        return into_either(0.5 * length * (first + end - 1), [&](const auto& result) {
          Kokkos::parallel_reduce("soak", range, AddIndices{}, result);
        });
      case 5:
        return into_either(m_data.squares(first, end), [&](const auto& result) {
          const auto some = Kokkos::subview(x, std::pair(first, end));
          Blas::dot(space, result, some, some);
        });
      case 6:
        return sum_rows(space, hints, first, length);
      default: {
        double sum = -0.5;
        int last = 0;
        std::int64_t count = -1;
        ReduceX::parallel_reduce("soak", range, AddBeside{x}, ExactSum<double>(sum),
                                 Kokkos::Max<int>(last), count);
        expect(sum, m_data.sum(first, end), m_number);
        expect(last, length == 0 ? std::numeric_limits<int>::min() : end - 1, m_number);
        expect(static_cast<double>(count), length, m_number);
      }
    }
  }

  void check_queue() {
    const auto found = Kokkos::create_mirror_view(m_queued);
    Kokkos::deep_copy(found, m_queued);
    Kokkos::fence();
    for (std::size_t i = 0; i < m_expected.size(); ++i)
      expect(found(i), m_expected[i].first, m_expected[i].second);
    m_expected.clear();
    Kokkos::deep_copy(m_queued, -0.5);
  }

  const Data& m_data;
  std::mt19937 m_random;
  Space m_spaces[2];
  Values m_queued;
  std::vector<std::pair<double, long>> m_expected;
  long m_number = 0;
};

}  // namespace
}  // namespace Soak

int main(int argc, char** argv) {
  long count = 1000000;
  int threads = Soak::is_gpu ? 3 : 1;
  unsigned seed = 1;
  CLI::App app("Runs mixed reductions with random hints and sizes, and checks each.", "soak");
  app.add_option("--count", count, "How many")
      ->check(CLI::Range(1L, 1L << 40))
      ->capture_default_str();
  app.add_option("--threads", threads, "Callers at once")
      ->check(CLI::Range(1, 64))
      ->capture_default_str();
  app.add_option("--seed", seed, "Caller k's random numbers start from this plus k")
      ->capture_default_str();
  // Kokkos gets only the other arguments, as Kokkos 3 would take `--threads` for its own.
  app.allow_extras();
  CLI11_PARSE(app, argc, argv);
  std::vector<std::string> others = app.remaining();
  std::vector<char*> arguments{argv[0]};
  for (std::string& other : others) arguments.push_back(other.data());
  int left = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  const Kokkos::ScopeGuard kokkos(left, arguments.data());
  if (left > 1) return app.exit(CLI::ExtrasError(std::vector<std::string>{arguments[1]}));

  const Soak::Data data(1 << Soak::size_bits);
  const Kokkos::Timer timer;
  std::vector<std::future<void>> callers;
  callers.reserve(static_cast<std::size_t>(threads));
  for (int k = 0; k < threads; ++k) {
    callers.push_back(std::async(k == 0 ? std::launch::deferred : std::launch::async, [&, k] {
      Soak::Runner(data, seed + static_cast<unsigned>(k)).run((count + k) / threads);
    }));
  }
  int failures = 0;
  for (std::size_t k = 0; k < callers.size(); ++k) {
    try {
      callers[k].get();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "soak: caller %zu: %s\n", k, error.what());
      ++failures;
    }
  }
  if (failures != 0) return 1;
  std::printf("%ld reductions on %s were all right, in %.1f s.\n", count,
              ReduceX::device_name(Soak::Space()).c_str(), timer.seconds());
  return 0;
}
