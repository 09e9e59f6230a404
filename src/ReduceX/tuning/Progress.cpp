#include <ReduceX/Errors.hpp>
#include <ReduceX/tuning/Files.hpp>
#include <ReduceX/tuning/JsonReader.hpp>
#include <ReduceX/tuning/Page.hpp>
#include <ReduceX/tuning/Progress.hpp>
#include <filesystem>
#include <set>

namespace ReduceX::Impl {

namespace {

constexpr const char *format_name = "reducex-progress", *caller = "ReduceX: REDUCEX_AUTOTUNE";
constexpr auto largest = static_cast<std::int64_t>(max_length);

std::pair<std::uint64_t, std::uint64_t> sizes_of(int size_class) {
  const std::uint64_t end = std::uint64_t{1} << size_class;
  return {end / 2, end - 1};
}

Searches from_json(const JsonPlace& top) {
  top.expect_format(format_name, 1);
  Searches searches;
  for (const JsonPlace& each : top["searches"].items()) {
    std::vector<Search::Candidate> candidates;
    for (const JsonPlace& tried : each["candidates"].items()) {
      auto& times = candidates.emplace_back(Search::Candidate{read_hints(tried["hints"])}).times;
      for (const JsonPlace& time : tried["microseconds"].items()) times.push_back(time.number());
      std::sort(times.begin(), times.end());
    }
    if (candidates.empty()) each["candidates"].refuse("the defaults are missing");
    const auto search =
        std::make_shared<Search>(candidates, each["trials"].integer(0, Search::max_calls));
    search->last_calls = each["last_calls"].integer(0, largest);
    searches[SearchKey(static_cast<Kind>(each["kind"].one_of(names(Kind{}))),
                       each["rank"].integer(1, 8), each["value_bytes"].integer(0, largest),
                       each["size_class"].integer(0, 63), each["label"].text(),
                       each.has("device") ? each["device"].text() : "")] = search;
  }
  return searches;
}

Json to_json(const Searches& searches) {
  Json list = Json::array();
  for (const auto& [key, search] : searches) {
    const auto& [kind, rank, value_bytes, size_class, label, device] = key;
    Json& each = list.emplace_back(Json{{"label", label},
                                        {"kind", name(kind)},
                                        {"rank", rank},
                                        {"value_bytes", value_bytes},
                                        {"size_class", size_class}});
    if (!device.empty()) each["device"] = device;
    each["last_calls"] = search->last_calls;
    each["trials"] = search->trials();
    for (const auto& [hints, times] : search->candidates())
      each["candidates"].push_back({{"hints", hints_json(hints)}, {"microseconds", times}});
  }
  return {{"format", format_name}, {"version", 1}, {"searches", list}};
}

Searches read_progress(const std::string& folder) {
  const std::string path = folder + "/progress.json", where = caller + (": " + path);
  if (!std::filesystem::exists(path)) return {};
  return from_json(JsonPlace(read_json(path, std::size_t{256} << 20, where), where));
}

std::string report(const Searches& searches) {
  std::multimap<double, std::vector<std::string>, std::greater<>> by_cost;
  std::set<std::string> devices;
  double saving = 0;
  bool has_choices = false;
  for (const auto& [key, search] : searches) has_choices |= search->has_choices();
  for (const auto& [key, search] : searches) {
    const auto& [kind, rank, value_bytes, size_class, label, device] = key;
    const bool is_timed = !(*search)[0].times.empty(),
               wins = search->has_choices() && search->is_settled();
    const double usual = is_timed ? (*search)[0].median() : 0,
                 best = wins && is_timed ? search->best().median() : usual;
    const auto calls = static_cast<double>(search->last_calls);
    const auto [least, most] = sizes_of(size_class);
    std::vector<std::string> row{
        label, name(kind), std::to_string(least) + " to " + std::to_string(most),
        std::to_string(search->last_calls), is_timed ? with_digits(usual, 1) : ""};
    if (has_choices) {
      row.push_back(wins ? with_digits(best, 1) : "");
      row.push_back(wins ? with_digits(calls * (usual - best) / 1000, 3) : "");
      row.push_back(wins ? code_for(search->best().hints)
                    : !search->has_choices()
                        ? "No hint steers it."
                        : "Too few calls to settle: " + std::to_string(search->trials()) + " of " +
                              std::to_string(Search::max_calls) + ". Run again.");
    } else {
      row.push_back(with_digits(calls * usual / 1000, 3));
    }
    by_cost.emplace(calls * usual, row);
    saving += calls * (usual - best) / 1000;
    if (!device.empty()) devices.insert(device);
  }
  std::vector<std::vector<std::string>> rows{
      {"Label", "Kind", "Indices", "Calls", "By default (µs)"}};
  if (has_choices) rows[0].insert(rows[0].end(), {"At best (µs)", "Saving (ms)", "Hints that won"});
  if (!has_choices) rows[0].emplace_back("All calls (ms)");
  for (const auto& each : by_cost) rows.push_back(each.second);
  const std::string verdict =
      has_choices        ? "With REDUCEX_TUNING_FILE set to tuning.json, the run would save " +
                               with_digits(saving, 3) + " ms."
      : searches.empty() ? "No call that ReduceX ran had a label, so none was timed."
                         : "No hint steers these kernels, so there are only their times.";
  return html_page(
      "ReduceX autotuning",
      "<p>" + escaped(comma_separated(devices)) + "</p>\n<p>" + verdict +
          " Times are medians. Calls are those of the last process that made any.</p>\n" +
          html_table(rows));
}

}  // namespace

Searches open_progress(const std::string& folder) {
  std::error_code shows_in_lock;
  std::filesystem::create_directories(folder, shows_in_lock);
  const FolderLock lock(folder, caller + (": " + folder));
  return read_progress(folder);
}

// Two processes that go on from one search time the same candidates, so the one that got further is
// kept.
void save_progress(const std::string& folder, const Searches& own, const TuningFile& loaded) {
  const FolderLock lock(folder, caller + (": " + folder));
  Searches all = read_progress(folder);
  for (const auto& [key, search] : own) {
    if (search->calls == 0) continue;
    const auto place = all.try_emplace(key, search).first;
    if (search->trials() >= place->second->trials() ||
        search->candidates().size() != place->second->candidates().size())
      place->second = search;
    place->second->last_calls = search->calls;
  }
  // A label that is not UTF-8 must not cost the others their entries.
  const std::string text = to_json(all).dump(-1, ' ', false, Json::error_handler_t::replace);
  all = from_json(JsonPlace(Json::parse(text), caller));
  write_atomically(folder + "/progress.json", text + "\n", caller + (": " + folder));
  write_atomically(folder + "/report.html", report(all), caller + (": " + folder));
  write_tuning_file(folder + "/tuning.json", with_settled(loaded, all));
}

TuningFile with_settled(TuningFile file, const Searches& searches) {
  const auto conditions = [](const TuningEntry& e) {
    return std::tuple(e.device, e.label, e.kind, e.rank, e.value_bytes, e.min_size, e.max_size);
  };
  std::set<decltype(conditions({}))> loaded;
  for (const TuningEntry& entry : file.entries) loaded.insert(conditions(entry));
  for (const auto& [key, search] : searches) {
    const auto& [kind, rank, value_bytes, size_class, label, device] = key;
    const auto [least, most] = sizes_of(size_class);
    TuningEntry entry{device, label, kind, rank, value_bytes, least, most, search->best().hints};
    if (kind == Kind::loop) entry.value_bytes.reset();
    if (search->is_settled() && search->has_choices() && loaded.count(conditions(entry)) == 0)
      file.entries.push_back(entry);
  }
  return file;
}

}  // namespace ReduceX::Impl
