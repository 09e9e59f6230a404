// HIP's three memory spaces.

#include "BackEnds.hpp"

#include <impl/Kokkos_SharedAlloc_timpl.hpp>

namespace Kokkos {

namespace {

template <class Space>
hipError_t hip_allocate(void** pointer, size_t bytes) {
  if (std::is_same_v<Space, HIPHostPinnedSpace>)
    return hipHostMalloc(pointer, bytes, hipHostMallocNonCoherent);
  if (std::is_same_v<Space, HIPManagedSpace>) return hipMallocManaged(pointer, bytes);
  return hipMalloc(pointer, bytes);
}

template <class Space>
void* allocate_in(int device, const char* label, size_t bytes, size_t logical_bytes) {
  HIP_ON_CPU_CHECK(hipSetDevice(device));
  const char* space = Space::name();
  void* pointer = nullptr;
  if (hip_allocate<Space>(&pointer, bytes) != hipSuccess) {
    static_cast<void>(hipGetLastError());
    Impl::throw_bad_alloc(space, bytes, label);
  }
  Tools::allocateData(Tools::make_space_handle(space), label, pointer,
                      logical_bytes ? logical_bytes : bytes);
  return pointer;
}

void free_in(const char* space, const char* label, void* pointer, size_t bytes,
             size_t logical_bytes) {
  Tools::deallocateData(Tools::make_space_handle(space), label, pointer,
                        logical_bytes ? logical_bytes : bytes);
  HIP_ON_CPU_CHECK(hipFree(pointer));
}

}  // namespace

#define DEFINE_SPACE(Space)                                                                       \
  Space::Space() : Space(0, nullptr) {}                                                           \
  Space::Space(int device, hipStream_t stream) : m_device(device), m_stream(stream) {}            \
  void* Space::allocate(size_t bytes) const { return allocate("[unlabeled]", bytes); }            \
  void* Space::allocate(const char* label, size_t bytes, size_t logical_bytes) const {            \
    return allocate_in<Space>(m_device, label, bytes, logical_bytes);                             \
  }                                                                                               \
  void Space::deallocate(void* at, size_t bytes) const { deallocate("[unlabeled]", at, bytes); }  \
  void Space::deallocate(const char* label, void* at, size_t bytes, size_t logical_bytes) const { \
    free_in(name(), label, at, bytes, logical_bytes);                                             \
  }
DEFINE_SPACE(HIPSpace)
DEFINE_SPACE(HIPHostPinnedSpace)
DEFINE_SPACE(HIPManagedSpace)

void* HIPSpace::allocate(const HIP& space, size_t bytes) const {
  return allocate(space, "[unlabeled]", bytes);
}
void* HIPSpace::allocate(const HIP& space, const char* label, size_t bytes,
                         size_t logical_bytes) const {
  return allocate_in<HIPSpace>(space.hip_device(), label, bytes, logical_bytes);
}

void Impl::DeepCopyHIP(void* to, const void* from, size_t bytes) {
  HIP_ON_CPU_CHECK(hipMemcpy(to, from, bytes, hipMemcpyDefault));
}
void Impl::DeepCopyAsyncHIP(void* to, const void* from, size_t bytes) {
  DeepCopyHIP(to, from, bytes);
}
void Impl::DeepCopyAsyncHIP(const HIP& space, void* to, const void* from, size_t bytes) {
  HIP_ON_CPU_CHECK(hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, space.hip_stream()));
}

}  // namespace Kokkos

KOKKOS_IMPL_HOST_INACCESSIBLE_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(Kokkos::HIPSpace);
KOKKOS_IMPL_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(Kokkos::HIPHostPinnedSpace);
KOKKOS_IMPL_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(Kokkos::HIPManagedSpace);
// With an AMD GPU an allocation's header is twice as large, so the library's copy would allocate
// too little.
KOKKOS_IMPL_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(Kokkos::HostSpace);
