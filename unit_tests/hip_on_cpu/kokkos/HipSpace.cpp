// The HIP execution space, and how Kokkos starts and ends it.

#include "BackEnds.hpp"

#include <impl/Kokkos_ExecSpaceManager.hpp>
#include <ostream>

namespace Kokkos {

namespace {

// Under OpenMP's name, Serial takes its place, and the library starts no threads.
[[maybe_unused]] const int registered = Impl::initialize_space_factory<Serial>("050_OpenMP") +
                                        Impl::initialize_space_factory<HIP>("150_HIP");

Impl::HostSharedPtr<HIPInternal> new_instance(hipStream_t stream, bool owns_stream) {
  return {new HIPInternal(stream), [=](HIPInternal* instance) {
            delete instance;
            if (owns_stream) HIP_ON_CPU_CHECK(hipStreamDestroy(stream));
          }};
}

}  // namespace

void Impl::hip_internal_error_throw(hipError_t error, const char* call, const char*, int) {
  throw_runtime_exception(std::string(call) + " gave " + hipGetErrorString(error));
}
void Impl::hip_internal_error_abort(hipError_t error, const char* call, const char*, int) {
  host_abort((std::string(call) + " gave " + hipGetErrorString(error)).c_str());
}

HIP::HIP() : m_space_instance(HIPInternal::default_instance) {
  Impl::check_execution_space_constructor_precondition(name());
}
HIP::HIP(hipStream_t stream, Impl::ManageStream manage)
    : m_space_instance(new_instance(stream, manage == Impl::ManageStream::yes)) {}
HIP::~HIP() { Impl::check_execution_space_destructor_precondition(name()); }
const char* HIP::name() { return "HIP"; }
int HIP::concurrency() const { return HIPInternal::concurrency(); }
int HIP::hip_device() const { return m_space_instance->m_hipDev; }
hipStream_t HIP::hip_stream() const { return m_space_instance->m_stream; }
const hipDeviceProp_t& HIP::hip_device_prop() { return HIPInternal::m_deviceProp; }
uint32_t HIP::impl_instance_id() const noexcept { return m_space_instance->m_instance_id; }
void HIP::print_configuration(std::ostream& out, bool) const {
  out << hip_device_prop().name << '\n';
}
void HIP::fence(const std::string& name) const { m_space_instance->fence(name); }
void HIP::impl_static_fence(const std::string& name) {
  Fences::profile_fence_event<HIP>(
      name, Tools::Experimental::SpecialSynchronizationCases::GlobalDeviceSynchronization,
      [] { HIP_ON_CPU_CHECK(hipDeviceSynchronize()); });
}

void HIP::impl_initialize(const InitializationSettings&) {
  HIP_ON_CPU_CHECK(hipGetDeviceProperties(&HIPInternal::m_deviceProp, 0));
  desul::Impl::HIP_SPACE_ATOMIC_LOCKS_DEVICE_h = new_locks(HIP_SPACE_ATOMIC_MASK + 1);
  desul::Impl::HIP_SPACE_ATOMIC_LOCKS_NODE_h = new_locks(HIP_SPACE_ATOMIC_MASK + 1);
  int devices = 0;
  HIP_ON_CPU_CHECK(hipGetDeviceCount(&devices));
  for (int device = 0; device < devices; ++device) {
    HIP_ON_CPU_CHECK(hipHostMalloc(&HIPInternal::constantMemHostStaging[device],
                                   Impl::HIPTraits::ConstantMemoryUsage));
    HIPInternal::constantMemReusable[device].initialize();
  }
  hipStream_t stream = nullptr;
  HIP_ON_CPU_CHECK(hipStreamCreate(&stream));
  HIPInternal::default_instance = new_instance(stream, true);
}

void HIP::impl_finalize() {
  Impl::hip_global_unique_token_locks(true);
  HIPInternal::default_instance = nullptr;
  for (auto& [device, lock] : HIPInternal::constantMemReusable) {
    lock.finalize();
    HIP_ON_CPU_CHECK(hipHostFree(HIPInternal::constantMemHostStaging[device]));
  }
  HIP_ON_CPU_CHECK(hipFree(desul::Impl::HIP_SPACE_ATOMIC_LOCKS_DEVICE_h));
  HIP_ON_CPU_CHECK(hipFree(desul::Impl::HIP_SPACE_ATOMIC_LOCKS_NODE_h));
}

}  // namespace Kokkos

std::int32_t* desul::Impl::HIP_SPACE_ATOMIC_LOCKS_DEVICE_h;
std::int32_t* desul::Impl::HIP_SPACE_ATOMIC_LOCKS_NODE_h;
