#include <ReduceX/Errors.hpp>
#include <ReduceX/tuning/Files.hpp>
#include <ReduceX/tuning/JsonReader.hpp>
#include <cmath>
#include <set>

namespace ReduceX::Impl {

namespace {

constexpr std::size_t max_depth = 16;
// An object that keeps its keys in order searches them all for each new one.
constexpr std::size_t max_keys = 256;

/// Reads the text once before it is kept, to name the place of a key that would silently be
/// overwritten. It keeps no value, as the parser would then take quadratic time over a list.
void check_keys(const std::string& text, const std::string& where) {
  using Event = Json::parse_event_t;
  struct Level {
    bool is_array;
    std::size_t items = 0;
    std::set<std::string> keys = {};
    std::string step = {};
  };
  std::vector<Level> open;
  const auto refuse_here = [&](const std::string& cause) {
    std::string path;
    for (const Level& level : open) path += level.step;
    refuse(where, path, ": ", cause);
  };
  const auto check = [&](int /*depth*/, Event event, const Json& parsed) {
    if (event == Event::key) {
      Level& level = open.back();
      level.step = (open.size() > 1 ? "." : "") + parsed.get<std::string>();
      if (!level.keys.insert(parsed.get<std::string>()).second)
        refuse_here("this key stands twice");
      if (level.keys.size() > max_keys)
        refuse_here("an object has more than " + std::to_string(max_keys) + " keys");
      return true;
    }
    if (event == Event::object_end || event == Event::array_end) return open.pop_back(), false;
    if (!open.empty() && open.back().is_array)
      open.back().step = "[" + std::to_string(open.back().items++) + "]";
    if (event == Event::value) return false;
    if (open.size() > max_depth)
      refuse_here("nested more than " + std::to_string(max_depth) + " deep");
    return open.push_back({event == Event::array_start}), true;
  };
  std::ignore = Json::parse(text, check, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

}  // namespace

Json read_json(const std::string& path, std::size_t max_bytes, const std::string& where) {
  const std::string text = read_file(path, max_bytes, where);
  // The parser would take a zero byte for the end of the file.
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos)
    refuse(where, "byte ", zero + 1, " is zero, as in UTF-16; save the file as UTF-8");
  try {
    check_keys(text, where);
  } catch (const Json::exception& error) {
    const std::string message = error.what();
    refuse(where, "not JSON: ", message.substr(message.find(' ') + 1, 300));
  }
  return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

void JsonPlace::refuse(const std::string& cause) const {
  Impl::refuse(m_where, m_path.empty() ? "top level" : m_path, ": ", cause);
}

void JsonPlace::expected(const std::string& what) const {
  refuse("expected " + what + ", found " +
         m_value->dump(-1, ' ', /*ensure_ascii=*/true).substr(0, 80));
}

void JsonPlace::expect_format(const std::string& format, int newest_version) const {
  if ((*this)["format"].text() != format) (*this)["format"].expected('"' + format + '"');
  const JsonPlace place = (*this)["version"];
  if (const auto version = place.integer(1, std::numeric_limits<int>::max());
      version > newest_version) {
    place.refuse(std::to_string(version) +
                 " is newer than this ReduceX, which reads up to version " +
                 std::to_string(newest_version));
  }
}

void JsonPlace::expect_keys(const std::vector<std::string>& allowed) const {
  if (!m_value->is_object()) expected("an object");
  for (const auto& item : m_value->items()) {
    if (std::find(allowed.begin(), allowed.end(), item.key()) == allowed.end()) {
      (*this)[item.key()].refuse("unknown key; allowed are " + comma_separated(allowed));
    }
  }
}

bool JsonPlace::has(const std::string& key) const {
  if (!m_value->is_object()) expected("an object");
  return m_value->contains(key);
}

JsonPlace JsonPlace::operator[](const std::string& key) const {
  if (!has(key)) refuse("the key \"" + key + "\" is missing");
  return {m_value->at(key), m_where, m_path.empty() ? key : m_path + "." + key};
}

std::vector<JsonPlace> JsonPlace::items() const {
  if (!m_value->is_array()) expected("a list");
  std::vector<JsonPlace> items;
  for (const Json& item : *m_value) {
    items.emplace_back(item, m_where, m_path + "[" + std::to_string(items.size()) + "]");
  }
  return items;
}

std::string JsonPlace::text() const {
  if (!m_value->is_string() || m_value->get_ref<const std::string&>().empty())
    expected("a string that is not empty");
  return m_value->get<std::string>();
}

double JsonPlace::number() const {
  if (!m_value->is_number() || m_value->get<double>() < 0)
    expected("a number that is not negative");
  return m_value->get<double>();
}

std::int64_t JsonPlace::integer(std::int64_t least, std::int64_t most) const {
  if (m_value->is_number()) {
    // People write 1e6 and 512.0 too.
    const auto real = m_value->get<double>();
    const bool fits =
        m_value->is_number_float()
            ? std::abs(real) < 0x1p63 && real == std::floor(real)
            : !m_value->is_number_unsigned() || m_value->get<std::uint64_t>() >> 63 == 0;
    const std::int64_t value = fits ? m_value->get<std::int64_t>() : 0;
    if (fits && value >= least && value <= most) return value;
  }
  expected("a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

}  // namespace ReduceX::Impl
