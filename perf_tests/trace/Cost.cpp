// What the trace tool adds to a kernel, beside the time of one read of the Views that it watches.
// trace_cost [LARGEST]: the Views have up to 2^LARGEST bytes in all.

#include <unistd.h>
#include <CLI/CLI.hpp>
#include <cinttypes>
#include <filesystem>
#include <fstream>

#include "support/Data.hpp"

namespace {

using namespace Perf;
using Space = Kokkos::DefaultExecutionSpace;
using Words = Array<Space, std::uint64_t>;
namespace Tools = Kokkos::Tools::Experimental;

double median_of(const Contender& contender) {
  std::vector<double> samples;
  sample(contender, 41, samples);
  return summarize(samples).median;
}

/// Doubles, or pairs of ints below 2^16. Many of those pairs lie among a process's addresses.
void fill(const Words& words, bool with_ints) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, words.size()), KOKKOS_LAMBDA(std::size_t i) {
        const std::uint64_t random = ReduceX::fingerprint_term(i, 0);
        words(i) = with_ints ? random & 0xffff0000ffff : random >> 12 | std::uint64_t{0x3ff} << 52;
      });
}

/// The fastest read that ReduceX has, without the time of a call that reads next to nothing.
double time_of_read(std::size_t bytes) {
  const Words words("ReduceX::unwatched", bytes / 8);
  fill(words, false);
  const AddTerms<Space, std::uint64_t> add{words};
  const auto time_for = [&](std::size_t count) {
    const Kokkos::RangePolicy<Space> policy(0, count);
    std::uint64_t expected = 0, sum = 0;
    Kokkos::parallel_reduce(policy, add, expected);
    return median_of({"read", [&] { ReduceX::parallel_reduce(policy, add, sum); },
                      [&] { return std::exchange(sum, 0) == expected; }});
  };
  return std::max(0.0, time_for(words.size()) - time_for(1));
}

void step(const Words& words) {
  Kokkos::parallel_for("step", 1, KOKKOS_LAMBDA(int) { ++words(0); });
  Kokkos::fence();
}

void measure(std::size_t bytes, std::size_t count, bool with_ints, std::ifstream& log) {
  std::vector<Words> views;
  for (std::size_t i = 0; i < count; ++i) {
    views.emplace_back(Kokkos::view_alloc(std::string("words"), Kokkos::WithoutInitializing),
                       bytes / 8 / count);
    Tools::pause_tools();
    fill(views.back(), with_ints);
    Tools::resume_tools();
  }
  const auto is_in_log = [&] {
    Tools::pause_tools();
    char digits[17];
    std::snprintf(digits, sizeof digits, "%016" PRIx64, ReduceX::fingerprint(views.back()));
    Tools::resume_tools();
    log.clear();
    return std::string(std::istreambuf_iterator<char>(log), {}).find(digits) != std::string::npos;
  };
  const double traced = median_of({"traced", [&] { step(views.back()); }, is_in_log});

  Tools::pause_tools();
  const double added =
      traced - median_of({"alone", [&] { step(views.back()); }, [] { return true; }});
  const double read = time_of_read(bytes), limit = 1.2 * read + 30;
  Tools::resume_tools();
  std::printf("%12zu %6zu %-8s %10.1f %10.1f %10.1f  %s\n", bytes, count,
              with_ints ? "ints" : "doubles", read, added, limit,
              added <= limit ? "meets" : "MISSES");
}

}  // namespace

int main(int argc, char** argv) {
  const auto path =
      std::filesystem::temp_directory_path() / ("trace_cost." + std::to_string(getpid()));
  // NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet.
  setenv("REDUCEX_TRACE_FILE", path.c_str(), 1);
  setenv(KOKKOS_VERSION < 40000 ? "KOKKOS_PROFILE_LIBRARY" : "KOKKOS_TOOLS_LIBS", PERF_TRACE_TOOL,
         0);
  // NOLINTEND(concurrency-mt-unsafe)
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::ifstream log(path);
  std::filesystem::remove(path);

  int largest = ReduceX::SpaceTraits<Space>::is_gpu ? 32 : 28;
  CLI::App app("Times what the trace tool adds to a kernel.");
  app.add_option("largest", largest, "The Views have up to 2 to this power of bytes")
      ->check(CLI::Range(16, 36));
  CLI11_PARSE(app, argc, argv);

  std::printf("%s\n%12s %6s %-8s %10s %10s %10s\n", ReduceX::device_name(Space()).c_str(), "bytes",
              "Views", "content", "read/us", "added/us", "limit/us");
  for (int power = 16; power <= largest; power += 4) {
    for (const std::size_t count : {1, 30, 300})
      measure(std::size_t{1} << power, count, false, log);
    measure(std::size_t{1} << power, 30, true, log);
  }
}
