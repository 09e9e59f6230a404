#pragma once

#include <ReduceX/engine/gpu/Plan.hpp>
#include <ReduceX/engine/gpu/Runtime.hpp>
#include <ReduceX/tuning/LastLaunch.hpp>
#include <ReduceX/tuning/Request.hpp>

namespace ReduceX::Impl::Gpu {

class Context;

/// What the compiler knows of one call site.
struct KernelShape {
  Kernel with_fence;
  Kernel without_fence;  ///< Null if another kernel has reduced, and this one only collects.
  std::size_t value_bytes;
  std::size_t array_element_bytes;  ///< 0 unless the value is an array, kept in shared memory.
  unsigned rows;
  unsigned least_columns;  ///< That the kernel is compiled for. With 0 it can do without a table.
  bool has_atomics;
  bool has_final;
  bool results_on_host;
  bool results_on_device;

  bool only_collects() const { return without_fence == nullptr; }
};

/// The hints, turned into what this kernel can do on this device.
struct Choice {
  Launch launch;
  Kernel kernel;
  std::size_t shared_bytes;
  Plan plan;  ///< Without its buffers.
};

/// These throw std::invalid_argument for a hint in the code that cannot be met.
Choice choose_reduction(Context& context, const Request& request, const Hints& hints,
                        const KernelShape& shape);
Launch choose_loop(Context& context, const Request& request, const Hints& hints, Kernel kernel);

}  // namespace ReduceX::Impl::Gpu
