#include "Memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "Runtime.hpp"

using namespace HipOnCpu;

namespace {

struct Allocation {
  std::size_t bytes;
  MemoryKind kind;
  int device = current_device;
};

struct Ledger {
  std::map<const char*, Allocation, std::greater<>> allocations;
  std::size_t bytes = 0, copies = 0;
};

hipError_t allocate(void** pointer, std::size_t bytes, MemoryKind kind) {
  *pointer = nullptr;
  if (bytes == 0) return hipSuccess;
  const auto ledger = locked<Ledger>();
  if (bytes > memory_bytes - ledger->bytes || posix_memalign(pointer, 256, bytes) != 0)
    return fail(hipErrorOutOfMemory);
  std::memset(*pointer, junk, std::min<std::size_t>(bytes, 1 << 20));
  ledger->allocations[static_cast<char*>(*pointer)] = {bytes, kind};
  ledger->bytes += bytes;
  return hipSuccess;
}

bool is_pageable(const void* pointer) {
  const auto ledger = locked<Ledger>();
  const auto* at = static_cast<const char*>(pointer);
  const auto found = ledger->allocations.lower_bound(at);
  return found == ledger->allocations.end() || at >= found->first + found->second.bytes;
}

/// Pageable memory is the caller's again on return.
hipError_t copy(void* to, bool to_pageable, const void* from, std::size_t bytes,
                hipStream_t stream) {
  if (bytes == 0) return hipSuccess;
  ++locked<Ledger>()->copies;
  if (!to_pageable && is_pageable(from)) {
    const auto* first = static_cast<const char*>(from);
    enqueue(stream, [to, staged = std::vector(first, first + bytes)] {
      std::memcpy(to, staged.data(), staged.size());
    });
  } else {
    enqueue(stream, [=] { std::memmove(to, from, bytes); });
    if (to_pageable) await_stream(stream);
  }
  return hipSuccess;
}

}  // namespace

std::vector<std::span<const char>> HipOnCpu::allocations_of(MemoryKind kind, int device) {
  std::vector<std::span<const char>> found;
  for (const auto ledger = locked<Ledger>(); const auto& [at, allocation] : ledger->allocations)
    if (allocation.kind == kind && allocation.device == device)
      found.emplace_back(at, allocation.bytes);
  return found;
}

std::size_t HipOnCpu::copy_count() { return locked<Ledger>()->copies; }

hipError_t hipMalloc(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, MemoryKind::device);
}

hipError_t hipExtMallocWithFlags(void** pointer, size_t bytes, unsigned flags) {
  if (flags != hipDeviceMallocFinegrained) report("not implemented: hipExtMallocWithFlags's flags");
  return allocate(pointer, bytes, MemoryKind::fine_grained);
}

hipError_t hipHostMalloc(void** pointer, size_t bytes, unsigned flags) {
  return allocate(pointer, bytes,
                  flags & hipHostMallocNonCoherent ? MemoryKind::incoherent : MemoryKind::pinned);
}

hipError_t hipMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return allocate(pointer, bytes, MemoryKind::managed);
}

hipError_t hipFree(void* pointer) {
  if (!pointer) return hipSuccess;
  await_all_streams();
  const auto ledger = locked<Ledger>();
  const auto entry = ledger->allocations.extract(static_cast<char*>(pointer));
  if (!entry) return fail(hipErrorInvalidValue);
  ledger->bytes -= entry.mapped().bytes;
  std::free(pointer);
  return hipSuccess;
}

hipError_t hipHostFree(void* pointer) { return hipFree(pointer); }

hipError_t hipMemGetInfo(size_t* free, size_t* total) {
  *total = memory_bytes;
  *free = memory_bytes - locked<Ledger>()->bytes;
  return hipSuccess;
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t* base, size_t* bytes, hipDeviceptr_t pointer) {
  if (is_pageable(pointer)) return fail(hipErrorNotFound);
  const auto ledger = locked<Ledger>();
  const auto found = ledger->allocations.lower_bound(static_cast<char*>(pointer));
  *base = const_cast<char*>(found->first);
  *bytes = found->second.bytes;
  return hipSuccess;
}

/// As ROCm 6 and later, which answer for memory that they do not know too.
hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  *attributes = {};
  if (is_pageable(pointer)) return hipSuccess;
  attributes->devicePointer = const_cast<void*>(pointer);
  attributes->device =
      locked<Ledger>()->allocations.lower_bound(static_cast<const char*>(pointer))->second.device;
  return hipSuccess;
}

hipError_t hipMemsetAsync(void* to, int value, size_t bytes, hipStream_t stream) {
  if (bytes != 0) enqueue(stream, [=] { std::memset(to, value, bytes); });
  return hipSuccess;
}

hipError_t hipMemset(void* to, int value, size_t bytes) {
  return hipMemsetAsync(to, value, bytes, nullptr);
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind /*kind*/,
                          hipStream_t stream) {
  return copy(to, is_pageable(to), from, bytes, stream);
}

hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind kind) {
  return hipMemcpyAsync(to, from, bytes, kind, nullptr);
}

hipError_t hipMemcpyToSymbolAsync(const void* shadow, const void* from, size_t bytes, size_t offset,
                                  hipMemcpyKind /*kind*/, hipStream_t stream) {
  const Symbol& variable = symbol_at(shadow);
  if (offset + bytes > variable.bytes) return fail(hipErrorInvalidValue);
  return copy(static_cast<char*>(variable.address) + offset, false, from, bytes, stream);
}

hipError_t hipMemcpyToSymbol(const void* shadow, const void* from, size_t bytes, size_t offset,
                             hipMemcpyKind kind) {
  return hipMemcpyToSymbolAsync(shadow, from, bytes, offset, kind, nullptr);
}
