#pragma once

// CMake reads the package's version from these three lines.
#define REDUCEX_VERSION_MAJOR 0
#define REDUCEX_VERSION_MINOR 3
#define REDUCEX_VERSION_PATCH 0

/// The version as one number, for `#if`: 1.2.3 is 10203.
#define REDUCEX_VERSION \
  (REDUCEX_VERSION_MAJOR * 10000 + REDUCEX_VERSION_MINOR * 100 + REDUCEX_VERSION_PATCH)
