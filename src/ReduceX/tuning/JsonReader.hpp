#pragma once

// Strict reading of JSON that people edit. Only the library's own sources include this.

#include <ReduceX/tuning/Hints.hpp>
#include <nlohmann/json.hpp>

namespace ReduceX::Impl {

using Json = nlohmann::ordered_json;

/// Comments are allowed, and a key that stands twice in one object is not. `where` begins messages.
Json read_json(const std::string& path, std::size_t max_bytes, const std::string& where);

/// A value and its place in a file. Whatever is not as asked throws std::invalid_argument.
class JsonPlace {
 public:
  JsonPlace(const Json& value, std::string where, std::string path = "")
      : m_value(&value), m_where(std::move(where)), m_path(std::move(path)) {}

  [[noreturn]] void refuse(const std::string& cause) const;

  /// For the top of a file: its "format" and "version".
  void expect_format(const std::string& format, int newest_version) const;
  void expect_keys(const std::vector<std::string>& allowed) const;

  bool has(const std::string& key) const;
  bool is_number() const { return m_value->is_number(); }
  JsonPlace operator[](const std::string& key) const;
  std::vector<JsonPlace> items() const;
  std::string text() const;
  /// One that is not negative.
  double number() const;
  std::int64_t integer(std::int64_t least, std::int64_t most) const;

  /// The index of this string among `names`.
  template <class Names>
  std::size_t one_of(const Names& names) const {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (*m_value == names[i]) return i;
    }
    expected("one of " + comma_separated(names));
  }

 private:
  [[noreturn]] void expected(const std::string& what) const;

  const Json* m_value;
  std::string m_where;
  std::string m_path;
};

// Hints as a tuning file spells them.
Hints read_hints(const JsonPlace& place);
Json hints_json(const Hints& hints);

}  // namespace ReduceX::Impl
