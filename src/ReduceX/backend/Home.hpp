#pragma once

// Where an object keeps the buffers that outlive its calls.

#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/kokkos/Unseen.hpp>
#include <memory>

namespace ReduceX::Impl {

/// The device that has an object's buffers. Each GPU has memory of its own, which the others cannot
/// reach. Of any other memory space there is only one.
template <class MemorySpace>
struct Home {
  using Instance = typename MemorySpace::execution_space;
  static constexpr bool is_gpu =
      SpaceTraits<Instance>::is_gpu && std::is_same_v<MemorySpace, typename Instance::memory_space>;
  std::optional<int> number;  ///< Without it, Kokkos's default device.

  static Home of_memory([[maybe_unused]] const void* memory) {
    if constexpr (is_gpu) return {DeviceOf<Instance>::device_holding(memory)};
    return {};
  }
  template <class Space>
  static Home of_instance(const Space& space) {
    if constexpr (is_gpu && std::is_same_v<Space, Instance>)
      return {DeviceOf<Space>::device_of(space)};
    return {};
  }

  Instance instance() const {
    if constexpr (is_gpu) return DeviceOf<Instance>::instance_on(device());
    return {};
  }
  /// -1 if it does not matter.
  int device() const {
    if constexpr (is_gpu) return number ? *number : DeviceOf<Instance>::device_of(Instance());
    return -1;
  }
};

/// A zero T that the host reads while kernels write it, which run on a GPU if `ForDevice`.
template <class T, bool ForDevice>
std::shared_ptr<T> make_beacon() {
#if defined(REDUCEX_IMPL_HAS_GPU)
  static_assert(sizeof(T) <= Gpu::VendorDevice::coherent_bytes);
  if constexpr (ForDevice)
    return std::static_pointer_cast<T>(Gpu::VendorDevice::allocate_coherent());
#elif defined(KOKKOS_ENABLE_SYCL)
  if constexpr (ForDevice) {
    using Pinned = Kokkos::SharedHostPinnedSpace;
    return {new (Kokkos::kokkos_malloc<Pinned>("ReduceX::workspace", sizeof(T))) T(),
            Kokkos::kokkos_free<Pinned>};
  }
#endif
  return std::make_shared<T>();
}

}  // namespace ReduceX::Impl
