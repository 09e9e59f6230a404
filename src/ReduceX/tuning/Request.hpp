#pragma once

#include <ReduceX/tuning/SpaceDefaults.hpp>
#include <string_view>

namespace ReduceX::Impl {

/// What the choice of hints may depend on in one call.
struct Request {
  std::string_view label;
  const SpaceDefaults& defaults;
  const Hints& hints;  ///< Those in the code.
  Kind kind;
  int rank;
  std::uint64_t length;
  std::size_t value_bytes;

  /// "ReduceX::parallel_reduce "label": ", to begin a message.
  std::string prefix() const;
};

/// Every hint: from the code, else from the space's defaults.
Hints resolve_hints(const Request& request);

/// For kernels that no hint steers: throws for a hint that is invalid anywhere.
void check_unused_hints(const Request& request, int concurrency);

}  // namespace ReduceX::Impl
