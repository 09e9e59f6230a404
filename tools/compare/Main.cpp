#include <algorithm>
#include <filesystem>
#include <iostream>

#include "Report.hpp"

namespace {

using namespace ReduceX::Trace;

constexpr const char* usage = R"(usage: reducex-compare A.log B.log

Names the first kernel after which two runs of a Kokkos program differ. Each run writes its log with
  KOKKOS_TOOLS_LIBS=libreducex_trace.so REDUCEX_TRACE_FILE=A.log ./program
For runs on several MPI ranks, give the same two names: the other ranks' logs are found beside them.

The exit status is 0 for equal runs, 1 for different ones, and 2 for bad input.
The manual is docs/tracing.md.)";

void require_same_filters(const Reader& a, const Reader& b) {
  for (const auto& [name, filter] : {std::pair("VIEWS", &Filters::views),
                                     {"SKIP", &Filters::skip},
                                     {"KERNELS", &Filters::kernels},
                                     {"WINDOW", &Filters::window}}) {
    const std::string &first = a.header().filters.*filter, &second = b.header().filters.*filter;
    if (first == second) continue;
    throw std::runtime_error(std::string("REDUCEX_TRACE_") + name + " was " + in_quotes(first) +
                             " for " + a.path() + ", and " + in_quotes(second) + " for " +
                             b.path() + "; only runs with the same filters can be compared");
  }
}

/// How many logs go with this one. Another rank's than the first stands alone.
int size_of_set(const Reader& log) {
  if (log.header().rank != 0) return 1;
  int count = log.header().ranks;
  if (count != 0) return count;
  for (count = 1; std::filesystem::exists(path_of_rank(log.path(), count));) ++count;
  return count;
}

Comparison compare_rank(Reader& a, Reader& b, int rank) {
  for (const Reader* log : {&a, &b}) {
    if (log->header().rank == rank) continue;
    throw std::runtime_error(log->path() + " is the log of rank " +
                             std::to_string(log->header().rank) + ", not of rank " +
                             std::to_string(rank));
  }
  require_same_filters(a, b);
  return compare(a, b);
}

/// "No difference" must not be the answer where the tool could not have seen one.
void require_sight(const std::vector<Comparison>& all, const Filters& filters) {
  for (const Comparison& each : all) {
    if (each.unread.empty()) continue;
    throw std::runtime_error(
        "no difference was found, but the tool that wrote " + each.paths[0] + " or " +
        each.paths[1] + " cannot read the memory space " + in_quotes(*each.unread.begin()) +
        "; build it for that GPU, or leave those Views out with REDUCEX_TRACE_SKIP");
  }
  const auto is_blind = [](const Comparison& each) {
    return each.outcome == Comparison::Outcome::equal && each.fingerprints == 0;
  };
  if (!(filters.views + filters.skip + filters.kernels + filters.window).empty() &&
      std::all_of(all.begin(), all.end(), is_blind))
    throw std::runtime_error(
        "the logs hold no fingerprint: their filters have left out every View or every kernel");
}

int run(const std::string& first_path, const std::string& second_path) {
  Reader first(first_path), second(second_path);
  const int ranks = size_of_set(first);
  if (first.header().rank == second.header().rank && ranks != size_of_set(second)) {
    throw std::runtime_error(
        "the runs have " + std::to_string(ranks) + " and " + std::to_string(size_of_set(second)) +
        " ranks; for other numbers of ranks, compare ReduceX::Mpi::fingerprint instead");
  }
  std::vector<Comparison> all{compare_rank(first, second, first.header().rank)};
  for (int rank = 1; rank < ranks; ++rank) {
    Reader a(path_of_rank(first_path, rank)), b(path_of_rank(second_path, rank));
    all.push_back(compare_rank(a, b, rank));
  }

  // A difference spreads to other ranks, so the one that has it after the fewest kernels is shown.
  const auto lateness = [](const Comparison& each) {
    return each.differs() ? std::tuple(false, each.steps[0]->number, !each.steps[0]->is_kernel())
                          : std::tuple(true, std::uint64_t{0}, false);
  };
  const auto earliest = std::min_element(all.begin(), all.end(), [&](const auto& a, const auto& b) {
    return lateness(a) < lateness(b);
  });
  if (!earliest->differs()) require_sight(all, first.header().filters);
  const auto print = [&](auto each) {
    if (ranks > 1) std::cout << "Rank " << each - all.begin() << ": ";
    std::cout << summary_of(*each) << '\n';
  };
  print(earliest);
  std::cout << details_of(*earliest);
  for (auto each = all.begin(); each != all.end(); ++each) {
    if (each != earliest) print(each);
  }
  return earliest->differs() ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() != 2) {
    const bool asks = arguments.size() == 1 && (arguments[0] == "--help" || arguments[0] == "-h");
    (asks ? std::cout : std::cerr) << usage << '\n';
    return asks ? 0 : 2;
  }
  try {
    return run(arguments[0], arguments[1]);
  } catch (const std::exception& error) {
    std::cerr << "reducex-compare: " << error.what() << '\n';
    return 2;
  }
}
