#pragma once

#include <string>
#include <vector>

namespace ReduceX::Trace {

/// Labels with the wildcards of a shell.
class Patterns {
 public:
  /// `list` has commas between them.
  void add(const std::string& list);

  bool empty() const { return m_all.empty(); }
  bool match(const std::string& label) const;
  /// A mirror goes with the View that it is of.
  bool match_view(const std::string& label) const;

 private:
  std::vector<std::string> m_all;
};

/// Which Views the user wants.
struct ViewChoice {
  Patterns only, skip;

  bool takes(const std::string& label) const {
    return !skip.match_view(label) && (only.empty() || only.match_view(label));
  }
};

std::string trimmed(const std::string& text);

/// The label of the View that one with this label mirrors, or else this one.
std::string unmirrored(std::string label);

}  // namespace ReduceX::Trace
