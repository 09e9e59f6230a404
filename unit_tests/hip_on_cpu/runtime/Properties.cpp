// What the one device says about itself.

#include <algorithm>
#include <cstring>

#include "Runtime.hpp"

using namespace HipOnCpu;

hipError_t hipGetDeviceCount(int* count) {
  *count = 1;
  return hipSuccess;
}

hipError_t hipGetDevice(int* device) {
  *device = 0;
  return hipSuccess;
}

hipError_t hipSetDevice(int device) {
  return device == 0 ? hipSuccess : fail(hipErrorInvalidDevice);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* p, int device) {
  *p = {};
  std::strcpy(p->name, "HIP on CPU (" HIP_ON_CPU_ARCHITECTURE ")");
  std::strcpy(p->gcnArchName, HIP_ON_CPU_ARCHITECTURE);
  p->multiProcessorCount = compute_units;
  p->integrated = settings().integrated;
  p->warpSize = wave_size;
  p->maxThreadsPerBlock = max_block_size;
  p->maxThreadsPerMultiProcessor = threads_per_unit;
  std::ranges::fill(p->maxThreadsDim, max_block_size);
  p->maxGridSize[0] = INT32_MAX;
  p->maxGridSize[1] = p->maxGridSize[2] = 65536;
  p->sharedMemPerBlock = p->sharedMemPerMultiprocessor = lds_bytes;
  p->maxSharedMemoryPerMultiProcessor = lds_bytes;
  p->totalGlobalMem = memory_bytes;
  return hipSetDevice(device);
}
