#pragma once

#include <ReduceX/engine/host/Processor.hpp>
#include <ReduceX/kokkos/Compatibility.hpp>
#include <ReduceX/tuning/SpaceTraits.hpp>

#ifdef REDUCEX_IMPL_HAS_GPU
#include <ReduceX/engine/gpu/vendor/Device.hpp>
#endif

namespace ReduceX {

/// The name by which tuning files know the device of an execution space instance.
template <class ExecutionSpace>
std::string device_name([[maybe_unused]] const ExecutionSpace& space) {
#ifdef REDUCEX_IMPL_HAS_GPU
  if constexpr (SpaceTraits<ExecutionSpace>::is_gpu) {
    return Impl::Gpu::vendor_device_name(Impl::Gpu::Vendor::device_of(space));
  }
#endif
  return SpaceTraits<ExecutionSpace>::has_engine ? Impl::Host::processor_name() : space.name();
}

}  // namespace ReduceX
