#pragma once

#include <limits>

#include "../log/Log.hpp"
#include "../log/Patterns.hpp"

namespace ReduceX::Trace {

/// What the environment asks of the tool.
struct Settings {
  std::string path;  ///< Of this rank's log.
  Header header;
  ViewChoice views;
  Patterns kernels;
  std::uint64_t first = 1, last = std::numeric_limits<std::uint64_t>::max();

  /// Throws std::runtime_error with the variable and the cause.
  static Settings from_environment();

  bool watches_view(const std::string& label) const;
  bool watches_kernel(const std::string& label) const;
  /// Whether the window has begun once so many of the program's kernels have been launched.
  bool has_begun(std::uint64_t number) const { return first == 1 || number >= first; }
};

}  // namespace ReduceX::Trace
