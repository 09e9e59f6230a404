#pragma once

#include <ReduceX/tuning/JsonReader.hpp>
#include <string>
#include <vector>

namespace Sweep {

using Json = ReduceX::Impl::Json;
using Names = std::vector<std::string>;

/// What is swept. A sweep resumes only with the same settings.
struct Settings {
  Names kernels{"sum", "dot", "minloc", "sum+min+max", "stencil", "exact", "costly"};
  Names types{"double", "float"};
  std::vector<std::uint64_t> sizes;
  Names occupancies{"automatic", "1/4", "1/2", "avoid_max", "max"};
  std::vector<int> block_sizes{128, 256, 512, 1024};
  Names finishes{"last_block", "host", "atomic_device_init", "atomic_host_init"};
  Names fences{"block", "device"};
  Names result_memories{"pinned", "device_copy"};
  Names waits{"visible", "stream", "poll"};
  Names allow;  ///< The weaker promises that a winner may have.

  bool allows(const std::string& what) const;
  Json to_json() const;
};

struct Options {
  Settings settings;
  std::string folder;
  bool restart = false;
  bool report_only = false;
};

/// Exits after a usage message if the flags ask for help or are wrong.
Options parse_options(int argc, char** argv, bool on_gpu);

}  // namespace Sweep
