#pragma once

#include <ReduceX/tuning/Occupancy.hpp>
#include <string>

namespace ReduceX::Impl {

/// Reads "automatic", "max", "avoid_max", a fraction such as "1/2", or a number of blocks.
/// Throws std::invalid_argument.
Occupancy parse_occupancy(const std::string& text);

/// The reverse, without the offset. Not for `custom`.
std::string occupancy_text(const OccupancyRule& rule);

}  // namespace ReduceX::Impl
