// An instance of the HIP execution space: its stream and its scratch memory.

#include <thread>

#include "BackEnds.hpp"

namespace Kokkos {

namespace {

/// Makes a buffer at least this large, without keeping its contents. Returns whether it is new.
template <class T, class Size>
bool grow(T*& buffer, Size& size, std::size_t bytes) {
  if (bytes <= static_cast<std::size_t>(size)) return false;
  HIP_ON_CPU_CHECK(hipFree(buffer));
  HIP_ON_CPU_CHECK(hipMalloc(&buffer, bytes));
  size = static_cast<Size>(bytes);
  return true;
}

}  // namespace

Impl::HostSharedPtr<HIPInternal> HIPInternal::default_instance;
hipDeviceProp_t HIPInternal::m_deviceProp;
std::mutex HIPInternal::scratchFunctorMutex;
std::map<int, unsigned long*> HIPInternal::constantMemHostStaging;
std::map<int, Impl::SharedResourceLock> HIPInternal::constantMemReusable;

HIPInternal::HIPInternal(hipStream_t stream) : m_stream(stream) {
  HIP_ON_CPU_CHECK(hipStreamGetDevice(stream, &m_hipDev));
  HIP_ON_CPU_CHECK(hipSetDevice(m_hipDev));
  m_num_scratch_locks = concurrency();
  m_scratch_locks = new_locks(m_num_scratch_locks);
}
HIPInternal::~HIPInternal() {
  fence("HIP instance ends");
  for (void* buffer : {m_scratchSpace, m_scratchFlags, m_scratchFunctor})
    HIP_ON_CPU_CHECK(hipFree(buffer));
  for (void* buffer : m_team_scratch_ptr) HIP_ON_CPU_CHECK(hipFree(buffer));
  HIP_ON_CPU_CHECK(hipFree(m_scratch_locks));
}
int HIPInternal::concurrency() {
  return m_deviceProp.multiProcessorCount * m_deviceProp.maxThreadsPerMultiProcessor;
}
int HIPInternal::verify_is_initialized(const char*) const { return m_hipDev >= 0; }
uint32_t HIPInternal::impl_get_instance_id() const noexcept { return m_instance_id; }
void HIPInternal::fence() const { fence("HIP instance"); }
void HIPInternal::fence(const std::string& name) const {
  Fences::profile_fence_event<HIP>(name, Fences::DirectFenceIDHandle{m_instance_id},
                                   [&] { HIP_ON_CPU_CHECK(hipStreamSynchronize(m_stream)); });
}

HIP::size_type* HIPInternal::scratch_space(std::size_t bytes) {
  grow(m_scratchSpace, m_scratchSpaceCount, std::max<std::size_t>(bytes, 4096));
  return m_scratchSpace;
}
HIP::size_type* HIPInternal::scratch_flags(std::size_t bytes) {
  if (grow(m_scratchFlags, m_scratchFlagsCount, bytes))
    HIP_ON_CPU_CHECK(hipMemsetAsync(m_scratchFlags, 0, bytes, m_stream));
  return m_scratchFlags;
}
HIP::size_type* HIPInternal::stage_functor_for_execution(const void* functor,
                                                         std::size_t bytes) const {
  grow(m_scratchFunctor, m_scratchFunctorSize, bytes);
  HIP_ON_CPU_CHECK(hipMemcpyAsync(m_scratchFunctor, functor, bytes, hipMemcpyDefault, m_stream));
  return m_scratchFunctor;
}
HIP::size_type* Impl::hip_internal_scratch_space(const HIP& space, std::size_t bytes) {
  return space.impl_internal_space_instance()->scratch_space(bytes);
}
HIP::size_type* Impl::hip_internal_scratch_flags(const HIP& space, std::size_t bytes) {
  return space.impl_internal_space_instance()->scratch_flags(bytes);
}

int HIPInternal::acquire_team_scratch_space() {
  for (;; std::this_thread::yield())
    for (int slot = 0; slot < m_n_team_scratch; ++slot)
      if (m_team_scratch_pool[slot].exchange(1) == 0) return slot;
}
void HIPInternal::release_team_scratch_space(int slot) { m_team_scratch_pool[slot] = 0; }
void* HIPInternal::resize_team_scratch_space(int slot, std::int64_t bytes, bool) {
  grow(m_team_scratch_ptr[slot], m_team_scratch_current_size[slot], bytes);
  return m_team_scratch_ptr[slot];
}

View<uint32_t*, HIPSpace> Impl::hip_global_unique_token_locks(bool release) {
  static View<uint32_t*, HIPSpace> locks;
  if (release)
    locks = {};
  else if (!locks.data())
    locks = View<uint32_t*, HIPSpace>("unique tokens", HIPInternal::concurrency());
  return locks;
}

}  // namespace Kokkos
