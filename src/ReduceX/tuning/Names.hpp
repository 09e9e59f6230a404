#pragma once

#include <ReduceX/tuning/Hints.hpp>
#include <array>
#include <string>

namespace ReduceX::Impl {

/// The names of an enumeration's values, in order. Files use them, so they never change.
constexpr auto names(Finish /*type*/) {
  return std::array{"last_block", "host", "atomic_device_init", "atomic_host_init"};
}
constexpr auto names(Fence /*type*/) { return std::array{"device", "block"}; }
constexpr auto names(ResultMemory /*type*/) {
  return std::array{"automatic", "pinned", "device_copy", "unified"};
}
constexpr auto names(Wait /*type*/) { return std::array{"stream", "poll"}; }
constexpr auto names(Kind /*type*/) {
  return std::array{"scalar", "location", "several", "custom", "exact", "loop"};
}

template <class Names>
std::string comma_separated(const Names& names) {
  std::string list;
  for (const auto& each : names) list += (list.empty() ? "" : ", ") + std::string(each);
  return list;
}

}  // namespace ReduceX::Impl
