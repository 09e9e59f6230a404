#include "Results.hpp"

#include <ReduceX/tuning/Page.hpp>
#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace Sweep {

namespace {

using ReduceX::Kind;
using ReduceX::Impl::JsonPlace;

constexpr std::size_t max_sweep_bytes = std::size_t{256} << 20;

template <class Enum>
Enum enum_at(const JsonPlace& place) {
  return static_cast<Enum>(place.one_of(ReduceX::Impl::names(Enum{})));
}

ReduceX::Hints hints_at(const JsonPlace& place) {
  using namespace ReduceX;
  return {Impl::parse_occupancy(place["occupancy"].text()),
          static_cast<int>(place["block_size"].integer(1, 1024)),
          enum_at<Finish>(place["finish"]),
          enum_at<Fence>(place["fence"]),
          enum_at<ResultMemory>(place["result_memory"]),
          enum_at<Wait>(place["wait"])};
}

void check_launch(const JsonPlace& place) {
  using namespace ReduceX;
  place.expect_keys({"grid", "block_size", "blocks_per_multiprocessor", "finish", "fence",
                     "result_memory", "wait"});
  for (const char* key : {"grid", "block_size"}) place[key].integer(1, std::int64_t{1} << 40);
  enum_at<Finish>(place["finish"]), enum_at<Fence>(place["fence"]);
  enum_at<ResultMemory>(place["result_memory"]), enum_at<Wait>(place["wait"]);
}

const Json& winner_of(const Json& one_case) {
  return one_case.at("points").at(one_case.at("winner").get<std::size_t>());
}

/// The winner as code, with only the hints that change what the defaults would run.
std::string code_for(const Json& one_case) {
  const Json& point = winner_of(one_case);
  if (!point.contains("hints")) return "ReduceX::tune(policy)";
  const Json &hints = point["hints"], usual = one_case["points"][0].value("launch", Json::object()),
             ran = point.value("launch", hints);
  const auto differs = [&](const char* key) {
    return !usual.contains(key) || !ran.contains(key) || usual[key] != ran[key];
  };
  ReduceX::Hints own = to_hints(hints);
  if (hints["occupancy"] == "automatic" || !(differs("grid") || differs("block_size")))
    own.occupancy.reset();
  if (!differs("block_size")) own.block_size.reset();
  if (!differs("finish")) own.finish.reset();
  if (!differs("result_memory")) own.result_memory.reset();
  if (!differs("fence")) own.fence.reset();
  // Fence::block by itself would change the wait.
  if (!differs("wait") && own.fence != ReduceX::Fence::block) own.wait.reset();
  return ReduceX::Impl::code_for(own);
}

/// The numbers of the tuned points that the winner does not beat by more than noise.
std::vector<std::size_t> level_with_winner(const Json& one_case) {
  std::vector<std::size_t> level;
  for (std::size_t i = 0; i < one_case["points"].size(); ++i) {
    const Json& point = one_case["points"][i];
    if (point.contains("hints") && !is_clearly_faster(winner_of(one_case), point))
      level.push_back(i);
  }
  return level;
}

/// Sets the conditions that tell this kernel from the others. Only a label marks a dot product, or
/// a costly functor.
void describe_kernel(const std::string& kernel, std::size_t scalar,
                     ReduceX::Impl::TuningEntry& entry) {
  entry.kind = kernel == "exact"         ? Kind::exact
               : kernel == "minloc"      ? Kind::location
               : kernel == "sum+min+max" ? Kind::several
                                         : Kind::scalar;
  entry.rank = kernel == "stencil" ? 3 : 1;
  entry.value_bytes = scalar * (entry.kind == Kind::several    ? 3
                                : entry.kind == Kind::location ? 2
                                                               : 1);
  if (kernel == "dot" || kernel == "costly") entry.label = kernel;
}

}  // namespace

Json read_sweep(const std::string& path) {
  Json sweep = ReduceX::Impl::read_json(path, max_sweep_bytes, path);
  const JsonPlace top(sweep, path);
  top.expect_format(format_name, format_version);
  for (const char* key : {"device", "space"}) top["machine"][key].text();
  for (const char* key : {"read_gb_per_s", "empty_launch_us"}) top["limits"][key].number();
  for (const JsonPlace& each : top["settings"]["allow"].items())
    each.one_of(Names{"atomic_finishes", "polling"});
  for (const JsonPlace& each : top["settings"]["size"].items())
    each.integer(1, std::int64_t{1} << 40);
  const Settings known;
  for (const JsonPlace& one_case : top["cases"].items()) {
    one_case["kernel"].one_of(known.kernels);
    one_case["type"].one_of(known.types);
    one_case["size"].integer(1, std::int64_t{1} << 40);
    one_case["bytes"].number();
    const auto points = one_case["points"].items();
    if (points.size() < 2) one_case["points"].refuse("the default's and Kokkos's are missing");
    one_case["winner"].integer(0, static_cast<std::int64_t>(points.size()) - 1);
    for (const JsonPlace& point : points) {
      point["name"].one_of(
          Names{"default", "autotuned", "tuned", "Kokkos", "CUB", "CUB gpu_to_gpu", "rocPRIM"});
      for (const char* key : {"median_us", "spread_us", "samples"}) point[key].number();
      if (point.has("hints")) hints_at(point["hints"]);
      if (point.has("launch")) check_launch(point["launch"]);
    }
  }
  return sweep;
}

ReduceX::Hints to_hints(const Json& hints) { return hints_at(JsonPlace(hints, "sweep")); }

bool may_win(const Settings& settings, const std::string& kernel, const Json& hints) {
  const ReduceX::Hints all = to_hints(hints);
  return (all.wait != ReduceX::Wait::poll || settings.allows("polling")) &&
         (!ReduceX::Impl::is_atomic(all.finish.value_or(ReduceX::Finish::host)) ||
          kernel == "exact" || settings.allows("atomic_finishes"));
}

bool is_clearly_faster(const Json& point, const Json& other) {
  const auto error = [](const Json& p) {
    return p["spread_us"].get<double>() / std::sqrt(p["samples"].get<double>());
  };
  const auto slower = other["median_us"].get<double>();
  const double gain = slower - point["median_us"].get<double>();
  return gain > 0.01 * slower && gain > 3 * std::hypot(error(point), error(other));
}

Json winners(const Json& sweep) {
  const Json& limits = sweep.at("limits");
  Json rows = Json::array();
  for (const Json& one_case : sweep.at("cases")) {
    const auto time_of = [](const Json& point) { return point.at("median_us").get<double>(); };
    const double time = time_of(winner_of(one_case));
    const double limit =
        limits.at("empty_launch_us").get<double>() +
        one_case.at("bytes").get<double>() / limits.at("read_gb_per_s").get<double>() / 1000;
    const auto size = one_case["size"].get<std::uint64_t>();
    rows.push_back({{"kernel", one_case["kernel"]},
                    {"type", one_case["type"]},
                    {"size", (size & (size - 1)) == 0 ? "2^" + std::to_string(std::ilogb(size))
                                                      : std::to_string(size)},
                    {"median_us", time},
                    {"over_default", time_of(one_case["points"][0]) / time},
                    {"over_kokkos", time_of(one_case["points"][1]) / time},
                    {"share_of_limit", limit / time},
                    {"code", code_for(one_case)},
                    {"level", level_with_winner(one_case)}});
  }
  return rows;
}

std::string winners_table(const Json& sweep) {
  std::ostringstream table;
  table << "kernel       type    size         time/us  vs Kokkos  vs default  of limit  winner\n"
        << std::fixed;
  for (const Json& row : winners(sweep)) {
    table << std::left << std::setw(13) << row["kernel"].get<std::string>() << std::setw(8)
          << row["type"].get<std::string>() << std::setw(10) << row["size"].get<std::string>()
          << std::right << std::setprecision(1) << std::setw(10) << row["median_us"].get<double>()
          << std::setprecision(2) << std::setw(10) << row["over_kokkos"].get<double>() << 'x'
          << std::setw(11) << row["over_default"].get<double>() << 'x' << std::setprecision(0)
          << std::setw(9) << 100 * row["share_of_limit"].get<double>() << "%  "
          << row["code"].get<std::string>() << '\n';
  }
  table << "\nThe \"vs\" columns are speed-ups, so higher is better. The limit is the speed of an\n"
           "empty launch and one read of the data, which data in a cache can pass.\n";
  return table.str();
}

// Every text here is one of a few known words, so none needs quotes. A fraction is two columns,
// since a spreadsheet would take "1/2" for a date.
std::string to_csv(const Json& sweep) {
  std::ostringstream csv;
  csv << "kernel,type,size,name,occupancy,numerator,denominator,block_size,finish,fence,result_"
         "memory,wait,median_us,spread_us,samples,winner\n";
  for (const Json& one_case : sweep.at("cases")) {
    for (const Json& point : one_case["points"]) {
      const auto put = [&](const Json& value) {
        csv << (value.is_string() ? value.get<std::string>() : value.dump()) << ',';
      };
      for (const Json* value :
           {&one_case["kernel"], &one_case["type"], &one_case["size"], &point["name"]})
        put(*value);
      if (point.contains("hints")) {
        const auto rule = ReduceX::Impl::parse_occupancy(point["hints"]["occupancy"]).impl_rule();
        const std::string text = ReduceX::Impl::occupancy_text(rule);
        csv << (text.find('/') == std::string::npos
                    ? text + ",,,"
                    : "fraction," + std::to_string(rule.numerator) + "," +
                          std::to_string(rule.denominator) + ",");
        std::for_each(std::begin(hint_axes) + 1, std::end(hint_axes),
                      [&](const char* axis) { put(point["hints"][axis]); });
      } else {
        csv << ",,,,,,,,";
      }
      for (const char* key : {"median_us", "spread_us", "samples"}) put(point[key]);
      csv << (&point == &winner_of(one_case) ? 1 : 0) << '\n';
    }
  }
  return csv.str();
}

ReduceX::Impl::TuningFile to_tuning_file(const Json& sweep) {
  Settings settings;
  sweep.at("settings").at("allow").get_to(settings.allow);
  const auto sizes = sweep["settings"].at("size").get<std::vector<std::uint64_t>>();
  ReduceX::Impl::TuningFile file{
      settings.allows("atomic_finishes"), settings.allows("polling"), {}};
  for (const Json& one_case : sweep.at("cases")) {
    if (!winner_of(one_case).contains("hints")) continue;
    ReduceX::Impl::TuningEntry entry;
    entry.device = sweep["machine"]["device"];
    describe_kernel(one_case["kernel"], one_case["type"] == "float" ? 4 : 8, entry);
    entry.hints = to_hints(winner_of(one_case)["hints"]);

    // A winner holds halfway to its neighbours, but no further than a factor of 8, unless it is so
    // small that only the launch counts or so large that only bandwidth does.
    const auto size = one_case["size"].get<std::uint64_t>();
    entry.min_size = size <= 1 << 10 ? 0 : size / 8;
    entry.max_size = size >= 1 << 26 ? ReduceX::Impl::max_length : size * 8 - 1;
    for (const std::uint64_t other : sizes) {
      const auto halfway = static_cast<std::uint64_t>(std::ceil(std::sqrt(size * other)));
      if (other < size) entry.min_size = std::max(entry.min_size, halfway);
      if (other > size) entry.max_size = std::min(entry.max_size, halfway - 1);
    }
    file.entries.push_back(entry);
  }
  return file;
}

}  // namespace Sweep
