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
namespace Impl {

#ifdef REDUCEX_IMPL_HAS_GPU
template <class Space>
using DeviceOf = std::enable_if_t<SpaceTraits<Space>::is_gpu, Gpu::VendorDevice>;
#else
/// The kernels' side of a GPU space. Only code for such a space is compiled with this.
template <class Space>
using DeviceOf = typename Space::no_gpu;
#endif

/// Calls `run()` for a kernel that no hint steers, and times it if all kernels are being tuned.
/// First it throws for a hint or a tuning file that is invalid anywhere.
template <class Space, class Run>
void run_unsteered(const Request& request, const Space& space, const Run& run) {
  constexpr bool has_gpu = SpaceTraits<Kokkos::DefaultExecutionSpace>::is_gpu;
  const Trial trial =
      check_unused_hints(request, space.concurrency(), has_gpu ? nullptr : &Host::processor_name());
  const bool fences = trial && backend_of<Space> != Backend::host;
  if (fences) space.fence();
  const auto start = trial ? Trial::Clock::now() : Trial::Clock::time_point();
  run();
  if (fences) space.fence();
  if (trial) trial.report_since(start);
}

}  // namespace Impl

/// The name by which tuning files know the device of an execution space instance.
template <class ExecutionSpace>
std::string device_name(const ExecutionSpace& space) {
  if constexpr (SpaceTraits<ExecutionSpace>::is_gpu)
    return Impl::DeviceOf<ExecutionSpace>::context_of(space).properties().name;
  return SpaceTraits<ExecutionSpace>::has_engine ? Impl::Host::processor_name() : space.name();
}

}  // namespace ReduceX
