#pragma once

// The environment variables that steer the emulator, and its reports, which repeat them.

#include <string>

namespace HipOnCpu {

struct Settings {
  unsigned seed;      ///< With 0, blocks and waves run in order.
  bool integrated;    ///< The device says that it is an APU.
  unsigned patience;  ///< The seconds of CPU time in which some block must end.
};

const Settings& settings();

/// Prints what went wrong, in which kernel if one is named, and the seed. Then it aborts.
[[noreturn]] void report(const std::string& fault, const char* kernel = nullptr);

}  // namespace HipOnCpu
