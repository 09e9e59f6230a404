// What the two devices, which are alike, say about themselves.

#include <algorithm>
#include <cstring>

#include "Runtime.hpp"

using namespace HipOnCpu;

hipError_t hipGetDeviceCount(int* count) {
  *count = device_count;
  return hipSuccess;
}

hipError_t hipGetDevice(int* device) {
  *device = current_device;
  return hipSuccess;
}

hipError_t hipSetDevice(int device) {
  if (device < 0 || device >= device_count) return fail(hipErrorInvalidDevice);
  current_device = device;
  return hipSuccess;
}

static unsigned device_flags = 0;
hipError_t hipSetDeviceFlags(unsigned flags) { return device_flags = flags, hipSuccess; }
hipError_t hipGetDeviceFlags(unsigned* flags) { return *flags = device_flags, hipSuccess; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t* p, int device) {
  *p = {};
  std::strcpy(p->name, "HIP on CPU (" HIP_ON_CPU_ARCHITECTURE ")");
  std::strcpy(p->gcnArchName, HIP_ON_CPU_ARCHITECTURE);
  p->multiProcessorCount = compute_units;
  p->integrated = settings().integrated;
  p->concurrentManagedAccess = 1;
  p->warpSize = wave_size;
  p->maxThreadsPerBlock = max_block_size;
  p->maxThreadsPerMultiProcessor = threads_per_unit;
  std::ranges::fill(p->maxThreadsDim, max_block_size);
  p->maxGridSize[0] = INT32_MAX;
  p->maxGridSize[1] = p->maxGridSize[2] = 65536;
  p->sharedMemPerBlock = p->sharedMemPerMultiprocessor = lds_bytes;
  p->maxSharedMemoryPerMultiProcessor = lds_bytes;
  p->totalGlobalMem = memory_bytes;
  return device >= 0 && device < device_count ? hipSuccess : fail(hipErrorInvalidDevice);
}
