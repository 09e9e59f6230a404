#include "Log.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace ReduceX::Trace {

namespace {

using Json = nlohmann::ordered_json;

constexpr const char* format_name = "reducex-trace";
constexpr int version = 2;
constexpr std::array kind_names{
    "parallel_for", "parallel_reduce", "parallel_scan", "deep_copy", "free", "end"};

std::string text_of(const Json& json, bool only_ascii = false) {
  return json.dump(-1, ' ', only_ascii, Json::error_handler_t::replace);
}

// Many readers of JSON round numbers to 53 bits, so the sums are strings.
std::string hex(std::uint64_t sum) {
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016" PRIx64, sum);
  return digits;
}

std::uint64_t sum_at(const Json& object, const char* key) {
  const auto& digits = object.at(key).get_ref<const std::string&>();
  const char* const end = digits.data() + digits.size();
  std::uint64_t sum = 0;
  if (digits.size() != 16 || std::from_chars(digits.data(), end, sum, 16).ptr != end)
    throw std::runtime_error(in_quotes(key) + " is not 16 hexadecimal digits");
  return sum;
}

std::uint64_t count_at(const Json& object, const char* key) {
  if (!object.at(key).is_number_unsigned())
    throw std::runtime_error(in_quotes(key) + " is not a whole number from 0 up");
  return object.at(key);
}

/// Calls `read` with the line's JSON, and words the library's complaints for a user.
template <class Read>
auto parse(const std::string& line, const Read& read) {
  try {
    return read(Json::parse(line));
  } catch (const Json::parse_error&) {
    throw std::runtime_error("it is not JSON");
  } catch (const Json::exception& error) {
    const std::string cause = error.what();
    throw std::runtime_error(cause.substr(cause.find("] ") + 2));
  }
}

}  // namespace

const char* name_of(Kind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

bool is_of_library(std::string_view label) {
  // An unlabelled reduction with several results is named after Kokkos's wrapper of its functor.
  return (label.rfind("Kokkos::", 0) == 0 && label.rfind("Kokkos::Impl::CombinedRed", 0) != 0) ||
         label.rfind("ReduceX::", 0) == 0;
}

std::string in_quotes(const std::string& label) {
  // JSON itself leaves DEL and the controls from U+0080 to U+009F as they are.
  bool has_controls = label.find('\x7f') != std::string::npos;
  for (std::size_t i = 0; i + 1 < label.size(); ++i)
    has_controls |= label[i] == '\xc2' && static_cast<unsigned char>(label[i + 1]) < 0xa0;
  return text_of(label, has_controls);
}

std::string as_text(const char* label) {
  const std::string_view bytes = label == nullptr ? "" : label;
  if (std::all_of(bytes.begin(), bytes.end(), [](unsigned char byte) { return byte < 0x80; }))
    return std::string(bytes);
  return Json::parse(text_of(bytes));
}

std::string path_of_rank(const std::string& path, int rank) {
  return rank == 0 ? path : path + "." + std::to_string(rank);
}

std::string line_of(const Header& header) {
  const Filters& filters = header.filters;
  return text_of({{"format", format_name},
                  {"version", version},
                  {"rank", header.rank},
                  {"ranks", header.ranks},
                  {"views", filters.views},
                  {"skip", filters.skip},
                  {"kernels", filters.kernels},
                  {"window", filters.window}});
}

Header parse_header(const std::string& line) {
  return parse(line, [](const Json& json) {
    if (!json.is_object() || json.value("format", "") != format_name)
      throw std::runtime_error("its \"format\" is not " + in_quotes(format_name));
    if (json.at("version") != 1 && json.at("version") != version) {
      throw std::runtime_error("it has version " + text_of(json.at("version")) +
                               ", and this program reads versions 1 to " + std::to_string(version));
    }
    return Header{static_cast<int>(count_at(json, "rank")),
                  static_cast<int>(count_at(json, "ranks")),
                  {json.at("views"), json.at("skip"), json.at("kernels"), json.at("window")}};
  });
}

std::string line_of(const Step& step) {
  Json json;
  json["step"] = name_of(step.kind);
  json["label"] = step.label;
  json["call"] = step.call;
  json["number"] = step.number;
  if (step.after_gap) json["after_gap"] = true;
  if (step.is_on_gpu) json["gpu"] = true;
  if (step.is_exact) json["exact"] = true;
  if (!step.unrounded.empty()) json["unrounded"] = step.unrounded;
  if (!step.regions.empty()) json["regions"] = step.regions;
  if (!step.unread.empty()) json["unread"] = step.unread;
  for (const auto& [label, instance, bytes, digest] : step.views) {
    Json& view = json["views"].emplace_back();
    view["label"] = label;
    view["instance"] = instance;
    view["bytes"] = bytes;
    view["fingerprint"] = hex(digest.fingerprint);
    if (digest.portable != digest.fingerprint) view["portable"] = hex(digest.portable);
    view["words8"] = hex(digest.words8);
    view["words4"] = hex(digest.words4);
  }
  return text_of(json);
}

Step parse_step(const std::string& line) {
  return parse(line, [](const Json& json) {
    const std::string kind = json.at("step");
    const auto* const name = std::find(kind_names.begin(), kind_names.end(), kind);
    if (name == kind_names.end()) throw std::runtime_error("there is no step " + in_quotes(kind));
    Step step;
    step.kind = static_cast<Kind>(name - kind_names.begin());
    step.label = json.at("label");
    step.call = count_at(json, "call");
    step.number = count_at(json, "number");
    step.after_gap = json.value("after_gap", false);
    step.is_on_gpu = json.value("gpu", false);
    step.is_exact = json.value("exact", false);
    step.unrounded = json.value("unrounded", step.unrounded);
    step.regions = json.value("regions", step.regions);
    step.unread = json.value("unread", step.unread);
    if (!json.contains("views")) return step;
    for (const Json& view : json.at("views").get_ref<const Json::array_t&>()) {
      const Digest digest{sum_at(view, "fingerprint"),
                          sum_at(view, view.contains("portable") ? "portable" : "fingerprint"),
                          sum_at(view, "words8"), sum_at(view, "words4")};
      step.views.push_back(
          {view.at("label"), count_at(view, "instance"), count_at(view, "bytes"), digest});
    }
    return step;
  });
}

}  // namespace ReduceX::Trace
