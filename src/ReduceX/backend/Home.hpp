#pragma once

// Where an object keeps the buffers that outlive its calls.

#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/kokkos/Unseen.hpp>
#include <memory>

namespace ReduceX::Impl {

/// The device that has an object's buffers. Of most memory spaces there is only one.
template <class MemorySpace>
struct Home {
  using Instance = typename MemorySpace::execution_space;

  static Home of_memory(const void* /*memory*/) { return {}; }
  template <class Space>
  static Home of_instance(const Space& /*space*/) {
    return {};
  }

  Instance instance() const { return {}; }
  /// -1 if it does not matter.
  int device() const { return -1; }
};

#ifdef REDUCEX_IMPL_HAS_GPU
/// Each GPU has memory of its own, which the others cannot reach.
template <>
struct Home<Gpu::Vendor::Space::memory_space> {
  using Instance = Gpu::Vendor::Space;

  static Home of_memory(const void* memory) { return {Gpu::VendorDevice::device_holding(memory)}; }
  template <class Space>
  static Home of_instance(const Space& space) {
    if constexpr (std::is_same_v<Space, Instance>)
      return {Gpu::Vendor::device_of(space)};
    else
      return {};
  }

  Instance instance() const { return Gpu::VendorDevice::instance_on(device()); }
  int device() const { return number.has_value() ? *number : Gpu::Vendor::device_of(Instance()); }

  std::optional<int> number;  ///< Without it, Kokkos's default device.
};
#endif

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
