#include "Settings.hpp"

#include <fnmatch.h>
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <stdexcept>

namespace ReduceX::Trace {

namespace {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): read at the start.
  return value == nullptr ? "" : value;
}

std::string trimmed(const std::string& text) {
  constexpr const char* blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

template <class Number>
std::optional<Number> number_in(const std::string& text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::vector<std::string> patterns_in(const std::string& list) {
  std::vector<std::string> patterns;
  std::istringstream stream(list);
  for (std::string pattern; std::getline(stream, pattern, ',');) {
    if (pattern = trimmed(pattern); !pattern.empty()) patterns.push_back(pattern);
  }
  return patterns;
}

bool matches(const std::vector<std::string>& patterns, const std::string& label) {
  return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
    return pattern == label || fnmatch(pattern.c_str(), label.c_str(), 0) == 0;
  });
}

/// A mirror goes with the View that it is of.
bool matches_view(const std::vector<std::string>& patterns, const std::string& label) {
  constexpr std::string_view suffix = "_mirror";
  const std::size_t stem = label.size() - suffix.size();
  return matches(patterns, label) ||
         (label.size() >= suffix.size() && label.substr(stem) == suffix &&
          matches_view(patterns, label.substr(0, stem)));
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
  settings.views = patterns_in(filters.views);
  settings.skip = patterns_in(filters.skip);
  settings.kernels = patterns_in(filters.kernels);
  read_window(filters.window, settings);
  return settings;
}

bool Settings::watches_view(const std::string& label) const {
  // Kokkos's buffers that lack its name: scratch, a ScatterView's copy for each thread, and
  // functors.
  static const auto* const of_kokkos =
      new std::vector<std::string>{"\\[unlabeled\\]", "duplicated_*", "* - GraphNodeKernel *"};
  return !is_of_library(label) && !matches(*of_kokkos, label) && !matches_view(skip, label) &&
         (views.empty() || matches_view(views, label));
}

bool Settings::watches_kernel(const std::string& label) const {
  return kernels.empty() || matches(kernels, label);
}

}  // namespace ReduceX::Trace
