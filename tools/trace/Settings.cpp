#include "Settings.hpp"

#include <charconv>
#include <cstdlib>
#include <optional>
#include <stdexcept>

namespace ReduceX::Trace {

namespace {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): read at the start.
  return value == nullptr ? "" : value;
}

template <class Number>
std::optional<Number> number_in(const std::string& text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// The tool links no MPI, so it asks the launcher. Slurm is last: its variables are also set for
/// all the ranks that another launcher starts within a job.
void find_rank(Header& header) {
  constexpr const char* launchers[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                          {"PMI_RANK", "PMI_SIZE"},
                                          {"PALS_RANKID", "PMI_SIZE"},
                                          {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
                                          {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"},
                                          {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
  for (const auto& [rank, ranks] : launchers) {
    if (const auto number = number_in<int>(variable(rank))) {
      header.rank = *number;
      header.ranks = number_in<int>(variable(ranks)).value_or(0);
      return;
    }
  }
}

void read_window(const std::string& text, Settings& settings) {
  if (text.empty()) return;
  const std::size_t dash = text.find('-');
  const auto bound = [](const std::string& part, std::uint64_t otherwise) {
    return part.empty() ? otherwise : number_in<std::uint64_t>(part).value_or(0);
  };
  settings.first = bound(trimmed(text.substr(0, dash)), settings.first);
  settings.last =
      bound(trimmed(dash == std::string::npos ? text : text.substr(dash + 1)), settings.last);
  if (settings.first == 0 || settings.last < settings.first) {
    throw std::runtime_error(
        "REDUCEX_TRACE_WINDOW is " + in_quotes(text) +
        "; give the first and the last kernel, counting from 1, as in 100-250");
  }
}

}  // namespace

Settings Settings::from_environment() {
  Settings settings;
  const std::string path = variable("REDUCEX_TRACE_FILE");
  if (path.empty())
    throw std::runtime_error("set REDUCEX_TRACE_FILE to the log that it is to write");
  find_rank(settings.header);
  settings.path = path_of_rank(path, settings.header.rank);

  const Filters& filters = settings.header.filters = {
      trimmed(variable("REDUCEX_TRACE_VIEWS")), trimmed(variable("REDUCEX_TRACE_SKIP")),
      trimmed(variable("REDUCEX_TRACE_KERNELS")), trimmed(variable("REDUCEX_TRACE_WINDOW"))};
  settings.views.only.add(filters.views);
  settings.views.skip.add(filters.skip);
  // Kokkos's buffers that lack its name: scratch, a ScatterView's copies, and functors.
  settings.views.skip.add("\\[unlabeled\\], duplicated_*, * - GraphNodeKernel *");
  settings.kernels.add(filters.kernels);
  read_window(filters.window, settings);
  return settings;
}

bool Settings::watches_view(const std::string& label) const {
  return !is_of_library(label) && views.takes(label);
}

bool Settings::watches_kernel(const std::string& label) const {
  return kernels.empty() || kernels.match(label);
}

}  // namespace ReduceX::Trace
