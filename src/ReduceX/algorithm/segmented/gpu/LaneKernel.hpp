#pragma once

#include <ReduceX/algorithm/segmented/gpu/Backlog.hpp>
#include <ReduceX/algorithm/segmented/gpu/LaneSum.hpp>
#include <ReduceX/backend/gpu/Launcher.hpp>

namespace ReduceX::Impl::Segmented {

/// Each segment goes to 2^`log_lanes` neighbouring threads of a warp. They leave it to the backlog
/// if it is too long for them. Blocks are whole warps.
template <class Device, class Problem>
struct LaneKernel {
  using T = typename Problem::Fixed::Scalar;

  template <class Argument>
  REDUCEX_IMPL_DEVICE static void run(const Argument& argument, const Backlog& backlog,
                                      const unsigned& log_lanes) {
    const Problem& problem = Gpu::unstage(argument);
    const Segments segments = problem.segments();
    const unsigned lanes = 1U << log_lanes;
    const bool is_first = (Device::thread() & (lanes - 1)) == 0;
    const std::uint64_t longest =
        64 * lanes > Backlog::short_length ? 64 * lanes : Backlog::short_length;
    const std::uint64_t a_block = Device::threads() >> log_lanes;
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t first = Device::block() * a_block; first < segments.count;
         first += Device::blocks() * a_block) {
      const std::uint64_t s = first + (Device::thread() >> log_lanes);
      bool exists = s < segments.count;
      const std::uint64_t begin = exists ? segments.offsets[s] : 0,
                          end = exists ? segments.offsets[s + 1] : 0;
      if (REDUCEX_IMPL_UNLIKELY(exists && !segments.admits(begin, end))) {
        if (is_first)
          Problem::is_checked ? backlog.note_misfit<Device>(s)
                              : problem.store(s, bit_cast<T>(+FloatFormat<T>::quiet_nan));
        exists = false;
      }
      const bool fits = exists && end - begin <= longest;
      const T sum = Segmented::sum_in_lanes<Device>(
          problem, begin, fits ? static_cast<unsigned>(end - begin) : 0, lanes);
      if (!is_first || !exists) continue;
      if (fits) {
        problem.store(s, sum);
      } else {
        backlog.add<Device>(s, end - begin);
      }
    }
  }
};

}  // namespace ReduceX::Impl::Segmented
