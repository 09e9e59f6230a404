#pragma once

#include <memory>
#include <vector>

#include "Words.hpp"

namespace ReduceX::Trace {

/// The tool's access to the memory of the host, or of one GPU. Failures throw std::runtime_error.
class Memory {
 public:
  virtual ~Memory() = default;

  /// How many bytes from `start` on surely belong to an allocation that Kokkos says has `size`.
  /// It is at most `size + largest_header`.
  virtual std::size_t room(const void* start, std::size_t size) = 0;
  /// Sets them to `fill_byte`, and waits.
  virtual void fill(void* start, std::size_t bytes) = 0;
  /// Copies the first bytes of an allocation to the host. Returns false if it has not so many.
  virtual bool copy_start(void* to, const void* start, std::size_t bytes) = 0;

  /// Adds to the sums of each Reading. `targets` are on the host, and their `edition` changes with
  /// them.
  virtual void read(std::vector<Reading>& readings, const Targets& targets,
                    std::uint64_t edition) = 0;
};

/// `interface_version` is the one that Kokkos gives a tool.
std::unique_ptr<Memory> host_memory(std::uint64_t interface_version);

// Only a build for a GPU defines these.

/// What the names of Kokkos's memory spaces for that GPU begin with.
const char* gpu_space_prefix();
int current_gpu();
std::unique_ptr<Memory> gpu_memory(int device);

}  // namespace ReduceX::Trace
