#pragma once

// Two launches, with nothing asked of the device between them. The first settles nearly all rows
// by an estimate, and the second sums the rest exactly.

#include <ReduceX/engine/gpu/Context.hpp>
#include <ReduceX/sparse/gpu/BacklogKernel.hpp>
#include <ReduceX/sparse/gpu/EstimateKernel.hpp>
#include <algorithm>

namespace ReduceX::Impl::Sparse {

/// `block_size` is a multiple of the warp size. `Bounds` are the kernels' launch bounds.
template <class Device, class Bounds, class T>
void multiply_on_gpu(Gpu::Context& context, Gpu::Stream stream, const Problem<T>& problem,
                     unsigned block_size) {
  using Finisher = BacklogKernel<Device, T>;
  const Gpu::DeviceProperties& device = context.properties();
  context.runtime().activate();
  context.refuse_capture(stream, [] { return spmv_name + std::string(": "); });

  // On an H100, a 27-point stencil is fastest with two rounds of loads for each lane. With one,
  // joining the lanes costs a quarter more.
  unsigned log_lanes = 0;
  while (1 << log_lanes < device.warp_size &&
         problem.rows * 2 * entries_in_flight << log_lanes < problem.entries) {
    ++log_lanes;
  }

  auto workspace = context.lease(stream);
  const std::uint64_t long_rows = Backlog::pieces_in(problem.entries);
  const std::uint64_t most_pieces = problem.entries / Backlog::short_length + long_rows;
  Backlog backlog{};
  backlog.counts = static_cast<Backlog::Counts*>(
      workspace->get(Gpu::Workspace::zeroed,
                     sizeof(Backlog::Counts) + long_rows * Finisher::sum_words * 8, stream));
  backlog.sums = reinterpret_cast<std::uint64_t*>(backlog.counts + 1);
  backlog.pieces = static_cast<Backlog::Piece*>(workspace->get(
      Gpu::Workspace::plain, most_pieces * sizeof(Backlog::Piece) + problem.rows * 8, stream));
  backlog.short_rows = reinterpret_cast<std::uint64_t*>(backlog.pieces + most_pieces);

  const Nothing unused;
  const void* arguments[] = {&problem, &backlog, &log_lanes, &unused};
  const auto launch = [&](auto body, std::uint64_t grid, std::size_t shared) {
    context.runtime().launch(Device::template kernel_for<Bounds, decltype(body), Problem<T>,
                                                         Backlog, unsigned, Nothing>(),
                             static_cast<unsigned>(grid), block_size, shared, stream,
                             const_cast<void**>(arguments));
  };
  const std::uint64_t blocks = ((problem.rows << log_lanes) + block_size - 1) / block_size;
  const std::uint64_t grid = std::min<std::uint64_t>(blocks, 1 << 20);
  if (problem.column_of.wide) {
    launch(EstimateKernel<Device, std::uint64_t>{}, grid, 0);
  } else {
    launch(EstimateKernel<Device, std::uint32_t>{}, grid, 0);
  }
  const auto resident = static_cast<std::uint64_t>(device.multiprocessors) * 4;
  launch(Finisher{}, std::min(blocks + long_rows, resident), Finisher::shared_bytes);
  workspace->mark_busy(stream);
  context.give_back(std::move(workspace));
}

}  // namespace ReduceX::Impl::Sparse
