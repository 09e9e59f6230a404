// How kernels are registered, described and launched.

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "Runtime.hpp"

using namespace HipOnCpu;

namespace {

using Symbols = std::map<const void*, const Symbol*>;

void register_symbol(const Symbol* table, const void* address, const char* name) {
  while (table->name && std::strcmp(table->name, name) != 0) ++table;
  if (table->name) locked<Symbols>()->insert_or_assign(address, table);
}

/// What stands between the brackets of `<<<...>>>`.
thread_local struct {
  dim3 grid, block;
  std::size_t lds;
  hipStream_t stream;
} configuration;

}  // namespace

const Symbol& HipOnCpu::symbol_at(const void* address) {
  const auto all = locked<Symbols>();
  const auto found = all->find(address);
  if (found == all->end()) report("a kernel or variable was never registered");
  return *found->second;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler calls these.
extern "C" {

const Symbol* __hipRegisterFatBinary(const Symbol* const* wrapper) { return wrapper[1]; }
void __hipUnregisterFatBinary(const Symbol* /*table*/) { await_all_streams(); }
void __hipRegisterFunction(const Symbol* table, const void* stub, const char* name) {
  register_symbol(table, stub, name);
}
void __hipRegisterVar(const Symbol* table, const void* shadow, const char* name) {
  register_symbol(table, shadow, name);
}
hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t lds, hipStream_t stream) {
  configuration = {grid, block, lds, stream};
  return hipSuccess;
}
hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* lds, hipStream_t* stream) {
  *grid = configuration.grid;
  *block = configuration.block;
  *lds = configuration.lds;
  *stream = configuration.stream;
  return hipSuccess;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void* stub) {
  const Symbol& kernel = symbol_at(stub);
  *attributes = {};
  attributes->maxThreadsPerBlock = static_cast<int>(kernel.max_threads);
  attributes->sharedSizeBytes = kernel.bytes;
  attributes->maxDynamicSharedSizeBytes = static_cast<int>(lds_bytes - kernel.bytes);
  return hipSuccess;
}

// ReduceX links this, but calls it only where a block can have more shared memory on request.
hipError_t hipFuncSetAttribute(const void* /*stub*/, hipFuncAttribute /*name*/, int /*value*/) {
  report("not implemented: hipFuncSetAttribute");
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub, int threads,
                                                        size_t lds) {
  if (threads <= 0) return fail(hipErrorInvalidValue);
  const std::size_t waves = (threads + wave_size - 1) / wave_size;
  const std::size_t by_waves = threads_per_unit / wave_size / waves;
  const std::size_t by_lds = lds_bytes / std::max<std::size_t>(1, symbol_at(stub).bytes + lds);
  *blocks = threads > int{max_block_size} ? 0 : static_cast<int>(std::min(by_waves, by_lds));
  return hipSuccess;
}

// ROCm refuses a bad launch with an error code, which `<<<...>>>` drops. So it is reported here.
hipError_t hipLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t lds,
                           hipStream_t stream) {
  const Symbol& kernel = symbol_at(stub);
  Launch launch{&kernel, grid, block, lds, nullptr};
  // AMD's hardware counts a grid's lanes along an axis in 32 bits.
  if (launch.threads() == 0 || launch.threads() > kernel.max_threads || !grid.x || !grid.y ||
      !grid.z || std::size_t{grid.x} * block.x > UINT32_MAX) {
    report("a launch cannot have " + std::to_string(std::size_t{grid.x} * grid.y * grid.z) +
               " blocks of " + std::to_string(launch.threads()) + " threads",
           kernel.name);
  }
  if (launch.lds() > lds_bytes) {
    report("a launch needs " + std::to_string(launch.lds()) + " bytes of LDS, more than 64 KB",
           kernel.name);
  }

  struct alignas(256) Chunk {
    char bytes[256];
  };
  std::vector<std::vector<Chunk>> copies;
  for (const unsigned* bytes = kernel.argument_bytes; *bytes; ++bytes)
    std::memcpy(copies.emplace_back(*bytes / sizeof(Chunk) + 1).data(), *arguments++, *bytes);
  enqueue(stream, [launch, copies = std::move(copies)]() mutable {
    std::vector<void*> pointers;
    pointers.reserve(copies.size());
    for (auto& each : copies) pointers.push_back(each.data());
    launch.arguments = pointers.data();
    run(launch);
  });
  return hipSuccess;
}
