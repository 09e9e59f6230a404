#pragma once

// All that differs between CUDA and HIP. It uses their runtimes, and nothing of Kokkos's.

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define REDUCEX_IMPL_API(name) hip##name
#else
#include <cuda.h>
#include <cuda_runtime.h>
#define REDUCEX_IMPL_API(name) cuda##name
#endif

#include <stdexcept>
#include <string>
#include <utility>

#include "Memory.hpp"

#define REDUCEX_IMPL_CALL(name, ...) check(REDUCEX_IMPL_API(name)(__VA_ARGS__), #name)

namespace ReduceX::Trace {

inline void check(REDUCEX_IMPL_API(Error_t) status, const char* call) {
  if (status == REDUCEX_IMPL_API(Success)) return;
  throw std::runtime_error(std::string(gpu_space_prefix()) + "'s " + call +
                           " failed: " + REDUCEX_IMPL_API(GetErrorString)(status));
}

#ifdef __HIP__
inline constexpr const char* space_prefix = "HIP";
using Properties = hipDeviceProp_t;

/// The size of the driver's allocation that begins at `start`, or 0.
inline std::size_t allocated_at(const void* start) {
  void* base = nullptr;
  std::size_t bytes = 0;
  if (hipMemGetAddressRange(&base, &bytes, const_cast<void*>(start)) != hipSuccess)
    static_cast<void>(hipGetLastError());
  return base == start ? bytes : 0;
}

inline void allocate_pinned(void** pointer, std::size_t bytes) {
  REDUCEX_IMPL_CALL(HostMalloc, pointer, bytes, hipHostMallocMapped | hipHostMallocCoherent);
}
inline void free_pinned(void* pointer) { REDUCEX_IMPL_CALL(HostFree, pointer); }
#else
inline constexpr const char* space_prefix = "Cuda";
using Properties = cudaDeviceProp;

inline std::size_t allocated_at(const void* start) {
  const auto address = reinterpret_cast<CUdeviceptr>(start);
  CUdeviceptr base = 0;
  std::size_t bytes = 0;
  return cuMemGetAddressRange(&base, &bytes, address) == CUDA_SUCCESS && base == address ? bytes
                                                                                         : 0;
}

inline void allocate_pinned(void** pointer, std::size_t bytes) {
  REDUCEX_IMPL_CALL(HostAlloc, pointer, bytes, cudaHostAllocMapped);
}
inline void free_pinned(void* pointer) { REDUCEX_IMPL_CALL(FreeHost, pointer); }
#endif

/// Makes a device the current one for a while.
class OnDevice {
 public:
  explicit OnDevice(int device) : m_moves(device != m_before) {
    if (m_moves) REDUCEX_IMPL_CALL(SetDevice, device);
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  // If this fails, the device is lost, and so does the next call.
  ~OnDevice() {
    if (m_moves) static_cast<void>(REDUCEX_IMPL_API(SetDevice)(m_before));
  }

 private:
  int m_before = current_gpu();
  bool m_moves;
};

/// It only grows, and lasts as long as the process.
template <class T, bool IsPinned>
class Buffer {
 public:
  T* data() const { return static_cast<T*>(m_data); }

  void reserve(std::size_t count) {
    if (count <= m_count) return;
    if (void* const old = std::exchange(m_data, nullptr))
      IsPinned ? free_pinned(old) : REDUCEX_IMPL_CALL(Free, old);
    m_count = 2 * count;
    IsPinned ? allocate_pinned(&m_data, m_count * sizeof(T))
             : REDUCEX_IMPL_CALL(Malloc, &m_data, m_count * sizeof(T));
  }

  void upload(const T* from, std::size_t count) {
    reserve(count);
    REDUCEX_IMPL_CALL(MemcpyAsync, m_data, from, count * sizeof(T), REDUCEX_IMPL_API(MemcpyDefault),
                      nullptr);
  }

 private:
  void* m_data = nullptr;
  std::size_t m_count = 0;
};

}  // namespace ReduceX::Trace
