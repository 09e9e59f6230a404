#include <getopt.h>
#include <algorithm>
#include <filesystem>
#include <iostream>

#include "Report.hpp"

namespace {

using namespace ReduceX::Trace;

constexpr const char* usage = R"(usage: reducex-compare [OPTION...] A.log B.log

Names the first kernel after which two runs of a Kokkos program differ. Each run writes its log with
  KOKKOS_TOOLS_LIBS=libreducex_trace.so REDUCEX_TRACE_FILE=A.log ./program
For runs on several MPI ranks, give the same two names: the other ranks' logs are found beside them.

  --any-order      Elements that are only stored in another order do not fail the comparison.
  --any-layout     Matches Views by label, as is done anyway between a CPU's log and a GPU's.
  --skip LABELS    Leaves out these Views. Labels have commas between them, and may have wildcards.
  --views LABELS   Compares only these Views.
  --list           Goes on while the kernels agree, and lists where each View first differed.

The exit status is 0 for equal runs, 1 for different ones or if only one is cut off, and 2 for bad input.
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

Comparison compare_rank(Reader& a, Reader& b, int rank, const Options& options) {
  for (const Reader* log : {&a, &b}) {
    if (log->header().rank == rank) continue;
    throw std::runtime_error(log->path() + " is the log of rank " +
                             std::to_string(log->header().rank) + ", not of rank " +
                             std::to_string(rank));
  }
  require_same_filters(a, b);
  return compare(a, b, options);
}

/// "No difference" must not be the answer where the tool could not have seen one.
void require_sight(const std::vector<Comparison>& all) {
  for (const Comparison& each : all) {
    if (each.unread.empty()) continue;
    throw std::runtime_error(
        "no difference was found, but the tool that wrote " + each.paths[0] + " or " +
        each.paths[1] + " cannot read the memory space " + in_quotes(*each.unread.begin()) +
        "; build it for that GPU, or leave those Views out with REDUCEX_TRACE_SKIP");
  }
  const auto is_blind = [](const Comparison& each) {
    return each.fingerprints == 0 && (each.has_filters || each.any_layout || each.is_cut_off[0]);
  };
  if (std::all_of(all.begin(), all.end(), is_blind))
    throw std::runtime_error(
        "there is no fingerprint to compare: the logs are cut off too soon, or their Views or "
        "kernels are all left out");
}

int run(const std::string& first_path, const std::string& second_path, const Options& options) {
  Reader first(first_path), second(second_path);
  const int ranks = size_of_set(first);
  if (first.header().rank == second.header().rank && ranks != size_of_set(second)) {
    throw std::runtime_error(
        "the runs have " + std::to_string(ranks) + " and " + std::to_string(size_of_set(second)) +
        " ranks; for other numbers of ranks, compare ReduceX::Mpi::fingerprint instead");
  }
  std::vector<Comparison> all{compare_rank(first, second, first.header().rank, options)};
  for (int rank = 1; rank < ranks; ++rank) {
    Reader a(path_of_rank(first_path, rank)), b(path_of_rank(second_path, rank));
    all.push_back(compare_rank(a, b, rank, options));
  }

  // A difference spreads to other ranks, so the one that has it after the fewest kernels is shown.
  const auto lateness = [](const Comparison& each) {
    const Finding* const found = each.finding();
    return found != nullptr ? std::tuple(0, found->step.number, !found->step.is_kernel())
                            : std::tuple(each.fails() ? 1 : 2, std::uint64_t{0}, false);
  };
  const auto earliest = std::min_element(all.begin(), all.end(), [&](const auto& a, const auto& b) {
    return lateness(a) < lateness(b);
  });
  if (!earliest->fails()) require_sight(all);
  const auto print = [&](auto each) {
    if (ranks > 1) std::cout << "Rank " << each - all.begin() << ": ";
    std::cout << report_of(*each, /*details=*/each == earliest);
  };
  print(earliest);

  for (auto each = all.begin(); each != all.end(); ++each) {
    if (each != earliest) print(each);
  }
  return earliest->fails() ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) {
  const option known[] = {{"any-order", no_argument, nullptr, 'o'},
                          {"any-layout", no_argument, nullptr, 'y'},
                          {"skip", required_argument, nullptr, 's'},
                          {"views", required_argument, nullptr, 'v'},
                          {"list", no_argument, nullptr, 'l'},
                          {"help", no_argument, nullptr, 'h'},
                          {}};
  Options options;
  int flag = 0;
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  while ((flag = getopt_long(argc, argv, "h", known, nullptr)) != -1 && flag != '?') {
    if (flag == 'h') return std::cout << usage << '\n', 0;
    options.any_order |= flag == 'o', options.any_layout |= flag == 'y',
        options.lists |= flag == 'l';
    if (flag == 's' || flag == 'v')
      (flag == 's' ? options.views.skip : options.views.only).add(optarg);
  }
  if (flag == '?' || argc - optind != 2) return std::cerr << usage << '\n', 2;
  try {
    return run(argv[optind], argv[optind + 1], options);
  } catch (const std::exception& error) {
    std::cerr << "reducex-compare: " << error.what() << '\n';
    return 2;
  }
}
