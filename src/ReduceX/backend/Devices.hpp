#pragma once

// Which device an execution space is on.

#include <ReduceX/backend/host/Processor.hpp>
#include <ReduceX/kokkos/Compatibility.hpp>
#include <ReduceX/tuning/SpaceTraits.hpp>
#include <ReduceX/tuning/TuningStore.hpp>

#ifdef REDUCEX_IMPL_HAS_GPU
#include <ReduceX/backend/gpu/vendor/Device.hpp>
#endif

namespace ReduceX {

/// The name by which tuning files know the device of an execution space instance.
template <class ExecutionSpace>
std::string device_name([[maybe_unused]] const ExecutionSpace& space) {
#ifdef REDUCEX_IMPL_HAS_GPU
  if constexpr (SpaceTraits<ExecutionSpace>::is_gpu)
    return Impl::Gpu::vendor_context(Impl::Gpu::Vendor::device_of(space)).properties().name;
#endif
  return SpaceTraits<ExecutionSpace>::has_engine ? Impl::Host::processor_name() : space.name();
}

namespace Impl {

#ifdef REDUCEX_IMPL_HAS_GPU
template <class Space>
using DeviceOf = std::enable_if_t<SpaceTraits<Space>::is_gpu, Gpu::VendorDevice>;
#else
/// The kernels' side of a GPU space. Only code for such a space is compiled with this.
template <class Space>
using DeviceOf = typename Space::no_gpu;
#endif

/// For a kernel that no hint steers: throws for a hint or a tuning file that is invalid anywhere.
inline void check_unused_hints(const Request& request, int concurrency) {
  constexpr bool has_gpu = SpaceTraits<Kokkos::DefaultExecutionSpace>::is_gpu;
  check_unused_hints(request, concurrency, has_gpu ? nullptr : &Host::processor_name());
}

}  // namespace Impl
}  // namespace ReduceX
