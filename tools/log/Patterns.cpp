#include "Patterns.hpp"

#include <fnmatch.h>
#include <algorithm>
#include <sstream>

namespace ReduceX::Trace {

std::string trimmed(const std::string& text) {
  constexpr const char* blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string unmirrored(std::string label) {
  constexpr std::string_view suffix = "_mirror";
  while (label.size() >= suffix.size() && label.substr(label.size() - suffix.size()) == suffix)
    label.resize(label.size() - suffix.size());
  return label;
}

void Patterns::add(const std::string& list) {
  std::istringstream stream(list);
  for (std::string pattern; std::getline(stream, pattern, ',');) {
    if (pattern = trimmed(pattern); !pattern.empty()) m_all.push_back(pattern);
  }
}

bool Patterns::match(const std::string& label) const {
  return std::any_of(m_all.begin(), m_all.end(), [&](const std::string& pattern) {
    return pattern == label || fnmatch(pattern.c_str(), label.c_str(), 0) == 0;
  });
}

bool Patterns::match_view(const std::string& label) const {
  return match(label) || match(unmirrored(label));
}

}  // namespace ReduceX::Trace
