#include "Settings.hpp"

#include <CLI/CLI.hpp>
#include <ReduceX/tuning/Occupancy.hpp>
#include <algorithm>

namespace Sweep {

namespace {

constexpr int max_power = 30;

template <class Enum>
Names names_of() {
  const auto names = ReduceX::Impl::names(Enum{});
  return {names.begin(), names.end()};
}

/// Turns "2^20" into "1048576".
std::string expand_power(std::string size) {
  for (int power = 0; power <= max_power; ++power) {
    if (size == "2^" + std::to_string(power)) return std::to_string(1 << power);
  }
  return size;
}

/// Spells an occupancy as tuning files do, or returns what is wrong with it.
std::string normalize_occupancy(std::string& text) {
  try {
    text = ReduceX::Impl::occupancy_text(ReduceX::Impl::parse_occupancy(text).impl_rule());
    return {};
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

template <class T>
void drop_repeats(std::vector<T>& values) {
  std::vector<T> kept;
  for (const T& value : values) {
    if (std::find(kept.begin(), kept.end(), value) == kept.end()) kept.push_back(value);
  }
  values = kept;
}

}  // namespace

bool Settings::allows(const std::string& what) const {
  return std::find(allow.begin(), allow.end(), what) != allow.end();
}

Json Settings::to_json() const {
  return {{"kernel", kernels},
          {"type", types},
          {"size", sizes},
          {"occupancy", occupancies},
          {"block_size", block_sizes},
          {"finish", finishes},
          {"fence", fences},
          {"result_memory", result_memories},
          {"wait", waits},
          {"allow", allow}};
}

Options parse_options(int argc, char** argv, bool on_gpu) {
  Options options;
  Settings& s = options.settings;
  s.sizes = {1 << 10, 1 << 16, 1 << 20, 1 << 24};
  if (on_gpu) s.sizes.push_back(1 << 28);

  CLI::App app("Times ReduceX's hints on this device, and writes a report and a tuning file.",
               "sweep");
  app.footer("Each axis takes a list, such as --size 2^16,2^20 --finish last_block,host.");
  const auto axis = [&](const char* flag, auto& values, const char* help) {
    return app.add_option(flag, values, help)->delimiter(',')->capture_default_str();
  };
  bool quick = false;
  app.add_option("--out", options.folder,
                 "The folder for the results. An unfinished sweep there resumes")
      ->required();
  app.add_flag("--quick", quick,
               "Only doubles, and fewer sizes and occupancies, unless they are given");
  app.add_flag("--restart", options.restart, "Discard the sweep that is in the folder");
  app.add_flag("--report-only", options.report_only,
               "Measure nothing; write the other files from sweep.json")
      ->excludes("--restart");
  axis("--kernel", s.kernels, "Reductions")->check(CLI::IsMember(Names(s.kernels)));
  const auto* type = axis("--type", s.types, "Types of term")->check(CLI::IsMember(Names(s.types)));
  const auto* size = axis("--size", s.sizes, "Numbers of indices, plain or as 2^N")
                         ->check(CLI::Range(8, 1 << max_power))
                         ->transform(expand_power);
  const auto* occupancy =
      axis("--occupancy", s.occupancies, "max, avoid_max, automatic, N/D, or a number of blocks")
          ->transform(CLI::Validator(normalize_occupancy, ""));
  axis("--block-size", s.block_sizes, "Threads per block")->check(CLI::Range(1, 1024));
  axis("--finish", s.finishes, "Finishes")->check(CLI::IsMember(names_of<ReduceX::Finish>()));
  axis("--fence", s.fences, "Fences")->check(CLI::IsMember(names_of<ReduceX::Fence>()));
  axis("--result-memory", s.result_memories, "Ways for the result to reach the host")
      ->check(CLI::IsMember(names_of<ReduceX::ResultMemory>()));
  axis("--wait", s.waits, "Ways to wait for it")->check(CLI::IsMember(names_of<ReduceX::Wait>()));
  app.add_option("--allow", s.allow, "Let winners use these, which weaken a promise")
      ->delimiter(',')
      ->check(CLI::IsMember({"atomic_finishes", "polling"}));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error));  // NOLINT(concurrency-mt-unsafe)
  }

  if (quick && type->count() == 0) s.types = {"double"};
  if (quick && size->count() == 0) s.sizes = {1 << 10, 1 << 16, on_gpu ? 1U << 24 : 1U << 20};
  if (quick && occupancy->count() == 0) s.occupancies = {"automatic", "1/2", "max"};
  for (Names* names : {&s.kernels, &s.types, &s.occupancies, &s.finishes, &s.fences,
                       &s.result_memories, &s.waits, &s.allow})
    drop_repeats(*names);
  std::sort(s.sizes.begin(), s.sizes.end());
  drop_repeats(s.sizes);
  drop_repeats(s.block_sizes);
  return options;
}

}  // namespace Sweep
