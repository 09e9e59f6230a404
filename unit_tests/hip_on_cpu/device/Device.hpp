#pragma once

// The emulated device, as the runtime sees it.

#include <hip/hip_runtime_api.h>

namespace HipOnCpu {

constexpr unsigned wave_size = HIP_ON_CPU_WAVE_SIZE, max_block_size = 1024, lds_bytes = 64 * 1024;

/// New memory is filled with this, so that nothing can rely on zeros.
constexpr char junk = '\xa5';

/// A kernel or a variable. compiler/Symbols.cpp writes a list of these, ended by a null name.
struct Symbol {
  const char* name;
  void* address;                   ///< For a kernel, a `void(void** arguments)`.
  const unsigned* argument_bytes;  ///< Ends with 0.
  unsigned bytes;                  ///< For a kernel, its static LDS.
  unsigned max_threads;
};

struct Launch {
  const Symbol* kernel;
  dim3 grid, block;
  std::size_t dynamic_lds;
  void** arguments;

  std::size_t threads() const { return std::size_t{block.x} * block.y * block.z; }
  std::size_t lds() const { return kernel->bytes + dynamic_lds; }
};

/// Runs a whole kernel on the calling thread.
void run(const Launch& launch);

}  // namespace HipOnCpu
