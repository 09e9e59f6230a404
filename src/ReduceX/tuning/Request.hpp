#pragma once

#include <ReduceX/tuning/SpaceDefaults.hpp>
#include <string>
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
  bool order_matters = false;  ///< Some result is rounded at each join.
  bool host_may_join = false;  ///< No join is a user's, which might read device memory.

  Workload workload() const { return {kind, length, rank, value_bytes}; }
  /// "ReduceX::parallel_reduce "label": ", to begin a message.
  std::string prefix() const;
};

}  // namespace ReduceX::Impl
