#pragma once

// The first kernel sums the segments of a usual length, and the second the longer ones. A
// call that waits anyway learns whether it needs the second. One that does not wait launches both.

#include <ReduceX/algorithm/segmented/Offsets.hpp>
#include <ReduceX/algorithm/segmented/gpu/BacklogKernel.hpp>
#include <ReduceX/algorithm/segmented/gpu/LaneKernel.hpp>
#include <algorithm>
#include <optional>

namespace ReduceX::Impl::Segmented {

inline constexpr unsigned block_size = 256;

/// On an H100, both a 27-point stencil and plain segments are fastest with about 8 terms for each
/// lane. With 4, joining the lanes costs a quarter more.
inline unsigned choose_log_lanes(const Segments& segments, int warp_size) {
  unsigned log_lanes = 0;
  while (1 << log_lanes < warp_size &&
         segments.count * 8 << log_lanes < segments.end - segments.first)
    ++log_lanes;
  return log_lanes;
}

inline Backlog make_backlog(Gpu::Launcher& launcher, const Segments& segments,
                            std::size_t sum_words) {
  const std::uint64_t terms = segments.end - segments.first,
                      sums = Backlog::pieces_in(terms) * sum_words;
  Backlog backlog{};
  backlog.counts =
      launcher.buffer<Backlog::Counts>(Gpu::Workspace::zeroed, sizeof(Backlog::Counts) + sums * 8);
  backlog.sums = reinterpret_cast<std::uint64_t*>(backlog.counts + 1);
  backlog.most_medium = std::min(segments.count, terms / Backlog::short_length);
  backlog.most_pieces = terms / Backlog::medium_length + Backlog::pieces_in(terms);
  backlog.pieces = launcher.buffer<Backlog::Piece>(
      Gpu::Workspace::plain,
      backlog.most_pieces * sizeof(Backlog::Piece) + backlog.most_medium * 8);
  backlog.medium = reinterpret_cast<std::uint64_t*>(backlog.pieces + backlog.most_pieces);
  return backlog;
}

/// `threads` is a multiple of the warp size, and `Bounds` are the kernels' launch bounds. A checked
/// problem is waited for. Its first misfit is returned, and then only some sums have been stored.
template <class Device, class Bounds, class Problem>
std::optional<Misfit> on_gpu(Gpu::Launcher launcher, const Problem& problem, unsigned threads) {
  using Argument = Gpu::FunctorArgument<Problem>;
  using Finisher = BacklogKernel<Device, Problem>;
  const Gpu::DeviceProperties& device = launcher.context().properties();
  const Segments segments = problem.segments();
  const unsigned log_lanes = choose_log_lanes(segments, device.warp_size);

  std::uint64_t* const outbox =
      Problem::is_checked ? launcher.open_outbox(Backlog::alert_word + 1) : nullptr;
  Backlog backlog = make_backlog(launcher, segments, Finisher::sum_words);
  if (Problem::is_checked) backlog.outbox = outbox, backlog.stamp = launcher.stamp();

  const auto& argument = launcher.stage(problem);
  const std::uint64_t blocks = ((segments.count << log_lanes) + threads - 1) / threads;
  launcher.run({Device::template kernel_for<Bounds, LaneKernel<Device, Problem>, Argument, Backlog,
                                            unsigned>(),
                std::min<std::uint64_t>(blocks, 1 << 20), threads},
               {&argument, &backlog, &log_lanes});
  if (Problem::is_checked && !launcher.has_sent(Backlog::alert_word)) {
    launcher.end();
    return std::nullopt;
  }
  const Gpu::Kernel finisher = Device::template kernel_for<Bounds, Finisher, Argument, Backlog>();
  const int resident =
      device.multiprocessors * launcher.context().blocks_per_multiprocessor(
                                   finisher, static_cast<int>(threads), Finisher::shared_bytes);
  launcher.run(
      {finisher, std::min(blocks + backlog.most_pieces, static_cast<std::uint64_t>(resident)),
       threads, Finisher::shared_bytes},
      {&argument, &backlog});
  launcher.submit();

  std::optional<Misfit> misfit;
  if constexpr (Problem::is_checked) misfit = Gpu::receive<Misfit>(launcher);
  launcher.end();
  return misfit && misfit->segment < segments.count ? misfit : std::nullopt;
}

template <class Device>
struct EndsKernel {
  using Outbox = Gpu::StampedWords<Device, true>;
  REDUCEX_IMPL_DEVICE static void run(const Segments& segments, const Outbox& outbox) {
    Gpu::store_value(outbox, 0, Ends{segments.offsets[0], segments.offsets[segments.count]});
  }
};

template <class Device, class Bounds>
Ends ends_on_gpu(Gpu::Launcher launcher, const Segments& segments) {
  using Outbox = typename EndsKernel<Device>::Outbox;
  const Outbox outbox{launcher.open_outbox(Gpu::Packed<Ends>::count), launcher.stamp()};
  const auto kernel = Device::template kernel_for<Bounds, EndsKernel<Device>, Segments, Outbox>();
  launcher.run({kernel, 1, 1}, {&segments, &outbox});
  launcher.submit(/*ends_with_outbox=*/true);
  const auto ends = Gpu::receive<Ends>(launcher);
  launcher.end();
  return ends;
}

}  // namespace ReduceX::Impl::Segmented
