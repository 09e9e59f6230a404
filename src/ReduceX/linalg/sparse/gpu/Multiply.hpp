#pragma once

// Two launches, with nothing asked of the device between them. The first settles nearly all rows
// by an estimate, and the second sums the rest exactly.

#include <ReduceX/backend/gpu/Launcher.hpp>
#include <ReduceX/linalg/sparse/gpu/EstimateKernel.hpp>
#include <algorithm>

namespace ReduceX::Impl::Sparse {

/// `block_size` is a multiple of the warp size. `Bounds` are the kernels' launch bounds.
template <class Device, class Bounds, class T>
void multiply_on_gpu(Gpu::Launcher launcher, const Problem<T>& problem, unsigned block_size) {
  using Finisher = BacklogKernel<Device, T>;
  const Gpu::DeviceProperties& device = launcher.context().properties();

  // On an H100, a 27-point stencil is fastest with two rounds of loads for each lane. With one,
  // joining the lanes costs a quarter more.
  unsigned log_lanes = 0;
  while (1 << log_lanes < device.warp_size &&
         problem.rows * 2 * entries_in_flight << log_lanes < problem.entries) {
    ++log_lanes;
  }

  const std::uint64_t long_rows = Backlog::pieces_in(problem.entries);
  const std::uint64_t most_pieces = problem.entries / Backlog::short_length + long_rows;
  Backlog backlog{};
  backlog.counts = launcher.buffer<Backlog::Counts>(
      Gpu::Workspace::zeroed, sizeof(Backlog::Counts) + long_rows * Finisher::sum_words * 8);
  backlog.sums = reinterpret_cast<std::uint64_t*>(backlog.counts + 1);
  backlog.pieces = launcher.buffer<Backlog::Piece>(
      Gpu::Workspace::plain, most_pieces * sizeof(Backlog::Piece) + problem.rows * 8);
  backlog.short_rows = reinterpret_cast<std::uint64_t*>(backlog.pieces + most_pieces);

  const auto kernel = [](auto body) {
    return Device::template kernel_for<Bounds, decltype(body), Problem<T>, Backlog, unsigned>();
  };
  const std::uint64_t blocks = ((problem.rows << log_lanes) + block_size - 1) / block_size;
  const auto resident = static_cast<std::uint64_t>(device.multiprocessors) * 4;
  launcher.run({problem.column_of.wide ? kernel(EstimateKernel<Device, std::uint64_t>{})
                                       : kernel(EstimateKernel<Device, std::uint32_t>{}),
                std::min<std::uint64_t>(blocks, 1 << 20), block_size},
               {&problem, &backlog, &log_lanes});
  launcher.run({kernel(Finisher{}), std::min(blocks + long_rows, resident), block_size,
                Finisher::shared_bytes},
               {&problem, &backlog, &log_lanes});
  launcher.submit();
  launcher.end();
}

}  // namespace ReduceX::Impl::Sparse
