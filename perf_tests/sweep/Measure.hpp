#pragma once

#include "Settings.hpp"

namespace Sweep {

/// The read bandwidth and the time of an empty launch.
Json measure_limits();

/// Times one kernel, type and size under every candidate, and picks the winner. `report` gets the
/// part that is done.
Json measure_case(const Settings& settings, const std::string& kernel, const std::string& type,
                  std::uint64_t size, const std::function<void(double)>& report);

}  // namespace Sweep
