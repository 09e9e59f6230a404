#include "Measure.hpp"

#include <ReduceX/tuning/LastLaunch.hpp>
#include <ReduceX/tuning/Occupancy.hpp>
#include <ReduceX/tuning/Search.hpp>
#include <ReduceX/tuning/TuningStore.hpp>
#include <algorithm>
#include <cmath>
#include <random>

#include "Device.hpp"
#include "Results.hpp"
#include "support/Vendor.hpp"

namespace Sweep {

namespace {

constexpr int first_rounds = 3;
constexpr int final_rounds = 15;
constexpr std::size_t finalists = 6;
constexpr double microseconds_a_turn = 150;

struct Point {
  Json description;
  Perf::Contender contender;
  std::vector<double> samples;
};

/// The product of the hint axes, without the points that would repeat another.
std::vector<Json> candidates(const Settings& settings) {
  std::vector<Json> all{Json::object()};
  const Json axes = settings.to_json();
  for (const char* axis : hint_axes) {
    std::vector<Json> longer;
    for (const Json& partial : all) {
      for (const Json& value : axes[axis]) (longer.emplace_back(partial))[axis] = value;
    }
    all = longer;
  }
  const auto repeats = [&](const Json& hints) {
    return (hints["finish"] == "host" && hints["fence"] != settings.fences[0]) ||
           (hints["result_memory"] == "device_copy" && hints["wait"] != settings.waits[0]);
  };
  all.erase(std::remove_if(all.begin(), all.end(), repeats), all.end());
  return all;
}

/// Runs a point once and notes what ran. False if the engine could not take its finish.
bool describe_launch(Point& point) {
  Perf::sample(point.contender, 1, point.samples);
  const ReduceX::Launch launch = ReduceX::last_launch();
  if (launch.engine != ReduceX::Engine::gpu) return true;
  point.description["launch"] = {{"grid", launch.grid},
                                 {"block_size", launch.block},
                                 {"blocks_per_multiprocessor", launch.blocks_per_multiprocessor},
                                 {"finish", name(launch.finish)},
                                 {"fence", name(launch.fence)},
                                 {"result_memory", name(launch.result_memory)},
                                 {"wait", name(launch.wait)}};
  return !point.description.contains("hints") ||
         point.description["hints"]["finish"] == name(launch.finish);
}

/// Every round times every point, in a new order, so that drift falls on all alike.
void time_points(const std::vector<Point*>& points, int rounds,
                 const std::function<void(double)>& report) {
  std::mt19937 random(1);
  std::vector<std::pair<Point*, int>> turns;
  for (Point* point : points) {
    if (point->samples.empty()) Perf::sample(point->contender, 1, point->samples);
    turns.emplace_back(
        point, static_cast<int>(std::clamp(microseconds_a_turn / point->samples.back(), 1.0, 8.0)));
    point->samples.clear();
  }
  for (int round = 0; round < rounds; ++round) {
    std::shuffle(turns.begin(), turns.end(), random);
    for (const auto& [point, calls] : turns) Perf::sample(point->contender, calls, point->samples);
    report((round + 1.0) / rounds);
  }
  const auto nanoseconds = [](double microseconds) {
    return std::round(microseconds * 1000) / 1000;
  };
  for (Point* point : points) {
    const Perf::Summary time = Perf::summarize(point->samples);
    point->description["median_us"] = nanoseconds(time.median);
    point->description["spread_us"] = nanoseconds(time.spread);
    point->description["samples"] = point->samples.size();
  }
}

bool is_faster(const Point* a, const Point* b) {
  return a->description["median_us"] < b->description["median_us"];
}

double median_time(const Perf::Contender& contender, int calls) {
  std::vector<double> samples;
  Perf::sample(contender, calls, samples);
  return Perf::summarize(samples).median;
}

}  // namespace

Json measure_limits() {
  const auto empty = Perf::empty_launch();
  const double launch = empty ? median_time(*empty, 1000) : 0;
  std::uint64_t bytes = 0;
  const double reading = median_time(make_reader(bytes), 9) - launch;
  return {{"read_gb_per_s", static_cast<double>(bytes) / reading / 1000},
          {"empty_launch_us", launch}};
}

Json measure_case(const Settings& settings, const std::string& kernel, const std::string& type,
                  std::uint64_t size, const std::function<void(double)>& report) {
  const Workload workload = make_workload(kernel, type, size);
  std::vector<Point> points{{{{"name", "default"}}, workload.tuned({}), {}}};
  describe_launch(points[0]);
  for (const Perf::Contender& baseline : workload.baselines)
    points.push_back({{{"name", baseline.name}}, baseline, {}});
  const std::size_t references = points.size() + (runs_on_gpu() ? 1 : 0);
  if (runs_on_gpu()) {
    ReduceX::Hints autotune;
    autotune.set(ReduceX::Autotune{});
    ReduceX::clear_tuning();
    Point& point =
        points.emplace_back(Point{{{"name", "autotuned"}}, workload.tuned(autotune), {}});
    Perf::sample(point.contender, ReduceX::Impl::Search::max_calls, point.samples);
    describe_launch(point);
  }

  Json refused = Json::array();
  for (const Json& hints : runs_on_gpu() ? candidates(settings) : std::vector<Json>()) {
    Point point{{{"name", "tuned"}, {"hints", hints}}, workload.tuned(to_hints(hints)), {}};
    try {
      if (describe_launch(point)) points.push_back(std::move(point));
    } catch (const std::invalid_argument& error) {
      if (std::find(refused.begin(), refused.end(), error.what()) == refused.end())
        refused.push_back(error.what());
    }
  }

  std::vector<Point*> timed;
  timed.reserve(points.size());
  for (Point& point : points) timed.push_back(&point);
  time_points(timed, first_rounds, [&](double part) { report(0.9 * part); });

  // The fastest of many noisy times is too good, so the leaders are timed afresh.
  const auto first_tuned = timed.begin() + static_cast<std::ptrdiff_t>(references);
  const auto end = std::remove_if(first_tuned, timed.end(), [&](const Point* point) {
    return !may_win(settings, kernel, point->description["hints"]);
  });
  std::sort(first_tuned, end, is_faster);
  timed.resize(std::min(static_cast<std::size_t>(end - timed.begin()), references + finalists));
  time_points(timed, final_rounds, [&](double part) { report(0.9 + 0.1 * part); });
  const auto best = std::min_element(timed.begin() + static_cast<std::ptrdiff_t>(references),
                                     timed.end(), is_faster);
  const auto winner =
      best != timed.end() && is_clearly_faster((*best)->description, points[0].description)
          ? *best - points.data()
          : 0;

  Json result{{"kernel", kernel},        {"type", type},     {"size", size},
              {"bytes", workload.bytes}, {"winner", winner}, {"refused", refused},
              {"points", Json::array()}};
  for (const Point& point : points) result["points"].push_back(point.description);
  return result;
}

}  // namespace Sweep
