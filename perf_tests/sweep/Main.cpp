#include <ReduceX/Version.hpp>
#include <ReduceX/tuning/Files.hpp>
#include <filesystem>
#include <iostream>
#include <set>

#include "Device.hpp"
#include "Measure.hpp"
#include "Progress.hpp"
#include "Results.hpp"

namespace Sweep {

namespace {

void write(const std::string& path, const std::string& text) {
  ReduceX::Impl::write_atomically(path, text, path);
}

/// The sweep that is in the folder, if it is this one, or else a new one.
Json begin_sweep(const Options& options, const std::string& path) {
  const Machine m = describe_machine();
  Json fresh{{"format", format_name},
             {"version", format_version},
             {"machine",
              {{"space", m.space},
               {"device", m.device},
               {"concurrency", m.concurrency},
               {"driver", m.driver},
               {"kokkos_version", m.kokkos_version},
               {"reducex_version", REDUCEX_VERSION}}},
             {"kokkos_configuration", m.kokkos_configuration},
             {"takes_hints", runs_on_gpu()},
             {"settings", options.settings.to_json()},
             {"limits", nullptr},
             {"cases", Json::array()}};
  if (options.restart || !std::filesystem::exists(path)) {
    fresh["limits"] = measure_limits();
    return fresh;
  }

  Json old = read_sweep(path);
  // A sweep of all kernels from before there was a costly one goes on with that too.
  Names all_before = Settings().kernels;
  all_before.pop_back();
  if (old["settings"]["kernel"] == Json(all_before) &&
      options.settings.kernels == Settings().kernels)
    old["settings"]["kernel"] = options.settings.kernels;
  // So does one from before there was Wait::visible.
  if (old["version"] == 1 && old["settings"]["wait"] == Json(Names{"stream", "poll"}) &&
      options.settings.waits == Settings().waits)
    old["settings"]["wait"] = options.settings.waits;
  // A later release goes on with an earlier one's sweep.
  old["version"] = format_version;
  old["machine"]["reducex_version"] = REDUCEX_VERSION;
  for (const char* part : {"machine", "settings"}) {
    for (const auto& item : fresh[part].items()) {
      if (old[part][item.key()] == item.value()) continue;
      throw std::runtime_error(path + " holds another sweep: its " + item.key() + " is " +
                               old[part][item.key()].dump() + ", not " + item.value().dump() +
                               ". Give another --out, or --restart to discard it.");
    }
  }
  std::cerr << "Resuming after " << old["cases"].size() << " finished cases.\n";
  return old;
}

void measure(const Options& options, const std::string& path) {
  Json sweep = begin_sweep(options, path);
  if (!runs_on_gpu()) {
    std::cerr << "No hint applies to the host space "
              << sweep["machine"]["space"].get<std::string>()
              << ", so only kernels, types and sizes are swept, against untuned Kokkos.\n";
  }

  using Case = std::tuple<std::string, std::string, std::uint64_t>;
  std::set<Case> finished;
  for (const Json& each : sweep["cases"])
    finished.emplace(each["kernel"], each["type"], each["size"]);
  const auto weight = [](std::uint64_t size) {
    return 1 + static_cast<double>(size) / (runs_on_gpu() ? 2e7 : 2e5);
  };
  std::vector<Case> left;
  double total = 0;
  for (const auto& kernel : options.settings.kernels) {
    for (const auto& type : options.settings.types) {
      for (const std::uint64_t size : options.settings.sizes) {
        if (finished.count({kernel, type, size}) != 0) continue;
        left.emplace_back(kernel, type, size);
        total += weight(size);
      }
    }
  }

  Progress progress(total);
  for (const auto& [kernel, type, size] : left) {
    std::ostringstream step;
    step << kernel << ", " << type << ", " << size;
    progress.begin(step.str(), weight(size));
    sweep["cases"].push_back(measure_case(options.settings, kernel, type, size,
                                          [&](double part) { progress.update(part); }));
    write(path, sweep.dump() + "\n");
  }
}

void run(const Options& options) {
  const std::filesystem::path folder(options.folder);
  if (!options.report_only) {
    std::filesystem::create_directories(folder);
    with_kokkos([&] { measure(options, folder / "sweep.json"); });
  }

  const Json sweep = read_sweep(folder / "sweep.json");
  write(folder / "sweep.csv", to_csv(sweep));
  write(folder / "report.html", to_html(sweep));
  const ReduceX::Impl::TuningFile tuning = to_tuning_file(sweep);
  ReduceX::Impl::write_tuning_file(folder / "tuning.json", tuning);
  std::set<std::string> refusals;
  for (const Json& each : sweep["cases"]) {
    for (const Json& cause : each.at("refused")) refusals.insert(cause.get<std::string>());
  }
  for (const std::string& cause : refusals) std::cerr << "Skipped: " << cause << '\n';
  std::cout << winners_table(sweep) << "\nReport: " << (folder / "report.html").string() << '\n';
  if (tuning.entries.empty()) {
    std::cout << "No hints beat the defaults, so the tuning file is empty.\n";
  } else {
    std::cout << "To use the winners: export REDUCEX_TUNING_FILE="
              << std::filesystem::absolute(folder / "tuning.json") << '\n';
  }
  if (const std::string lack = what_report_lacks(); !lack.empty()) std::cerr << lack << '\n';
}

}  // namespace

}  // namespace Sweep

int main(int argc, char** argv) {
  try {
    Sweep::run(Sweep::parse_options(argc, argv, Sweep::runs_on_gpu()));
  } catch (const std::exception& error) {
    std::cerr << "sweep: " << error.what() << '\n';
    return 1;
  }
}
