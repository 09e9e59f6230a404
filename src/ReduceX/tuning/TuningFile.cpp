#include <ReduceX/Errors.hpp>
#include <ReduceX/tuning/Files.hpp>
#include <ReduceX/tuning/JsonReader.hpp>
#include <ReduceX/tuning/TuningFile.hpp>

namespace ReduceX::Impl {

namespace {

constexpr const char* format_name = "reducex-tuning";
constexpr std::array allowances{"atomic_finishes", "polling"};
constexpr auto largest = static_cast<std::int64_t>(max_length);

template <class Enum>
void read_enum(const JsonPlace& object, const char* key, std::optional<Enum>& into) {
  if (object.has(key)) into = static_cast<Enum>(object[key].one_of(names(Enum{})));
}

Occupancy read_occupancy(const JsonPlace& place) {
  if (place.is_number()) return Occupancy::blocks(place.integer(1, max_reduction_blocks));
  const std::string text = place.text();
  try {
    return parse_occupancy(text);
  } catch (const std::invalid_argument& error) {
    place.refuse(error.what());
  }
}

TuningEntry read_entry(const JsonPlace& place, const TuningFile& file) {
  place.expect_keys(
      {"device", "label", "kind", "rank", "value_bytes", "min_size", "max_size", "hints"});
  TuningEntry entry;
  entry.device = place["device"].text();
  read_enum(place, "kind", entry.kind);
  if (place.has("label")) entry.label = place["label"].text();
  if (place.has("rank")) entry.rank = static_cast<int>(place["rank"].integer(1, 8));
  if (place.has("value_bytes"))
    entry.value_bytes = static_cast<std::size_t>(place["value_bytes"].integer(1, largest));
  const std::int64_t min_size = place.has("min_size") ? place["min_size"].integer(0, largest) : 0;
  entry.min_size = static_cast<std::uint64_t>(min_size);
  if (place.has("max_size"))
    entry.max_size = static_cast<std::uint64_t>(place["max_size"].integer(min_size, largest));

  const JsonPlace hints = place["hints"];
  entry.hints = read_hints(hints);
  if (entry.hints.wait == Wait::poll && !file.allow_polling) {
    hints["wait"].refuse(
        R"(polling can return before the functor's other writes are visible; to accept that, add "polling" to the file's "allow" list)");
  }
  if (entry.hints.finish && is_atomic(*entry.hints.finish) && entry.kind != Kind::exact &&
      !file.allow_atomic_finishes) {
    hints["finish"].refuse(
        R"(an atomic finish makes floating-point sums differ from run to run; to accept that, add "atomic_finishes" to the file's "allow" list)");
  }
  return entry;
}

Json to_json(const TuningEntry& entry) {
  Json json{{"device", entry.device}};
  if (entry.label) json["label"] = *entry.label;
  if (entry.kind) json["kind"] = name(*entry.kind);
  if (entry.rank) json["rank"] = *entry.rank;
  if (entry.value_bytes) json["value_bytes"] = *entry.value_bytes;
  if (entry.min_size != 0) json["min_size"] = entry.min_size;
  if (entry.max_size != max_length) json["max_size"] = entry.max_size;
  json["hints"] = hints_json(entry.hints);
  return json;
}

}  // namespace

Hints read_hints(const JsonPlace& place) {
  place.expect_keys(
      {"occupancy", "occupancy_offset", "block_size", "finish", "fence", "result_memory", "wait"});
  Hints hints;
  if (place.has("occupancy")) hints.set(read_occupancy(place["occupancy"]));
  if (place.has("occupancy_offset")) {
    const auto offset = static_cast<int>(place["occupancy_offset"].integer(-1024, 1024));
    hints.set(hints.occupancy.value_or(Occupancy::automatic()).offset(offset));
  }
  if (place.has("block_size"))
    hints.block_size = static_cast<int>(place["block_size"].integer(1, 1024));
  read_enum(place, "finish", hints.finish);
  read_enum(place, "fence", hints.fence);
  read_enum(place, "result_memory", hints.result_memory);
  read_enum(place, "wait", hints.wait);
  return hints;
}

Json hints_json(const Hints& hints) {
  Json json = Json::object();
  if (hints.occupancy) {
    const OccupancyRule& rule = hints.occupancy->impl_rule();
    json["occupancy"] = rule.form == OccupancyRule::Form::blocks ? Json(rule.numerator)
                                                                 : Json(occupancy_text(rule));
    if (rule.offset != 0) json["occupancy_offset"] = rule.offset;
  }
  if (hints.block_size) json["block_size"] = *hints.block_size;
  if (hints.finish) json["finish"] = name(*hints.finish);
  if (hints.fence) json["fence"] = name(*hints.fence);
  if (hints.result_memory) json["result_memory"] = name(*hints.result_memory);
  if (hints.wait) json["wait"] = name(*hints.wait);
  return json;
}

TuningFile read_tuning_file(const std::string& path, const std::string& caller) {
  const std::string where = caller + ": " + path;
  const Json json = read_json(path, max_tuning_file_bytes, where);
  const JsonPlace top(json, where);
  top.expect_format(format_name, tuning_format_version);
  top.expect_keys({"format", "version", "allow", "entries"});

  TuningFile file;
  if (top.has("allow")) {
    for (const JsonPlace& each : top["allow"].items()) {
      (each.one_of(allowances) == 0 ? file.allow_atomic_finishes : file.allow_polling) = true;
    }
  }
  for (const JsonPlace& each : top["entries"].items())
    file.entries.push_back(read_entry(each, file));
  return file;
}

void write_tuning_file(const std::string& path, const TuningFile& file) {
  const std::string where = "ReduceX::save_tuning: " + path;
  Json json{{"format", format_name},
            {"version", tuning_format_version},
            {"allow", Json::array()},
            {"entries", Json::array()}};
  if (file.allow_atomic_finishes) json["allow"].push_back(allowances[0]);
  if (file.allow_polling) json["allow"].push_back(allowances[1]);
  for (const TuningEntry& entry : file.entries) json["entries"].push_back(to_json(entry));

  std::string text;
  try {
    text = json.dump(2) + "\n";
  } catch (const Json::type_error& error) {
    refuse(where, "a label is not UTF-8: ", error.what());
  }
  if (text.size() > max_tuning_file_bytes) {
    refuse(where, "the file would have ", text.size(), " bytes; allowed are ",
           max_tuning_file_bytes);
  }
  write_atomically(path, text, where);
}

}  // namespace ReduceX::Impl
