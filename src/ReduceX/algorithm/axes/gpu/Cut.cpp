#include <ReduceX/algorithm/axes/gpu/Cut.hpp>
#include <ReduceX/collective/BlockSum.hpp>
#include <algorithm>

namespace ReduceX::Impl::Along {

namespace {

// Clearing and reading a BlockSum takes about as long as adding this many terms.
constexpr std::uint64_t tile_cost = 4096;
constexpr std::uint64_t most_bytes = std::uint64_t{3} << 20;

std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

/// Blocks are whole warps.
int threads_for(const Gpu::Launcher& launcher, Gpu::Kernel kernel) {
  const int warp = launcher.context().properties().warp_size;
  return std::max(1,
                  launcher.block_size(launcher.context().kernel_properties(kernel).max_block_size) /
                      warp) *
         warp;
}

/// A tile has as few columns as give it enough work, while its lanes read neighbours.
unsigned choose_columns(const Work& work, unsigned banks) {
  unsigned lanes = banks;
  while (lanes > 1 &&
         (lanes >= 2 * work.run || (lanes > 4 && banks / lanes * work.length < 8 * tile_cost)))
    lanes /= 2;
  const auto most = static_cast<unsigned>(std::min<std::uint64_t>(banks / lanes, work.sums));
  // Narrower tiles read shorter runs, but may leave fewer lanes idle.
  const auto busy = [&](unsigned columns) {
    const std::uint64_t all_lanes = work.sums * (banks / columns);
    return static_cast<double>(all_lanes) / static_cast<double>(divide_up(work.sums, columns));
  };
  unsigned best = most;
  for (const unsigned fewer : {16U, 10U, 8U}) {
    if (fewer < most && busy(fewer) > 1.1 * busy(best)) best = fewer;
  }
  return best;
}

/// The count with which the last of the `blocks` ends soonest.
unsigned choose_splits(const Work& work, const Cut& cut, std::uint64_t blocks) {
  const std::uint64_t terms = work.length * cut.columns;
  const auto time = [&](std::uint64_t splits) {
    return divide_up(cut.tiles * splits, blocks) *
           (terms / splits + tile_cost * (splits > 1 ? 2 : 1));
  };
  std::uint64_t best = 1;
  for (const std::uint64_t rounds : {1, 2, 3, 4}) {
    const std::uint64_t splits =
        std::clamp<std::uint64_t>(rounds * blocks / cut.tiles, 1, terms / (tile_cost / 2) + 1);
    if (work.sums * (8 * work.digits + 4 * splits * work.value_words) <= most_bytes &&
        time(splits) < time(best))
      best = splits;
  }
  return static_cast<unsigned>(best);
}

/// Whether joining lanes takes long.
bool is_costly(const Work& work) { return work.digits != 0 || work.value_words > 4; }

/// A lane takes a dozen terms of a run or two, or fewer if the device would otherwise be idle.
unsigned choose_lanes(const Work& work, const Gpu::DeviceProperties& device) {
  const auto busy = static_cast<std::uint64_t>(device.multiprocessors) * 768;
  unsigned lanes = 1;
  while (static_cast<int>(lanes) < device.warp_size &&
         ((lanes < work.run && work.length > (lanes < 4         ? 2
                                              : is_costly(work) ? 24
                                                                : 12) *
                                                 std::uint64_t{lanes}) ||
          (work.sums * lanes < busy && work.length > 8 * std::uint64_t{lanes})))
    lanes *= 2;
  return lanes;
}

/// Terms are held if a multiprocessor has room for those of 1,024 threads, and for some cache. Up
/// to four `lanes` share a sum for that, with which a warp still reads whole sectors.
Gpu::Grid choose_short_grid(Gpu::Launcher& launcher, const Work& work, unsigned& lanes) {
  constexpr std::size_t threads_and_cache = 1200;
  if (work.for_held != nullptr) {
    const auto threads = static_cast<std::size_t>(threads_for(launcher, work.for_held));
    const std::size_t room =
        std::min(launcher.context().properties().shared_per_multiprocessor / threads_and_cache,
                 launcher.context().kernel_properties(work.for_held).max_dynamic_shared / threads);
    for (unsigned more = lanes; more <= std::max(lanes, 4U); more *= 2) {
      if (const std::size_t each = divide_up(work.length, more) * work.term_bytes; each <= room)
        return lanes = more,
               launcher.choose_grid(work.for_held, static_cast<int>(threads), each * threads);
    }
  }
  return launcher.choose_grid(work.for_short, threads_for(launcher, work.for_short), 0);
}

}  // namespace

Cut cut_work(Gpu::Launcher& launcher, const Work& work, Gpu::Grid& grid) {
  const OccupancyRule::Form form = launcher.hints.occupancy.value().impl_rule().form;
  Cut cut{};
  cut.doubts = work.doubts;
  const int threads = threads_for(launcher, work.for_long);
  const std::size_t values = std::size_t{4} * work.value_words * static_cast<unsigned>(threads);
  const auto bytes = [&] { return std::size_t{8} * work.digits * cut.banks + 16 + values; };
  for (cut.banks = Gpu::max_banks;
       work.digits > few_digits && cut.banks > 1 && bytes() > std::size_t{56} << 10;)
    cut.banks /= 2;
  cut.columns = choose_columns(work, cut.banks);
  const bool fills_warps = work.value_words > 4 && work.run >= 32 && work.sums >= 2048;
  const bool is_long = (work.length * cut.columns >= 4 * tile_cost && !fills_warps) ||
                       (work.length > 1024 && work.sums < 2048);

  if (!is_long ||
      bytes() > launcher.context().kernel_properties(work.for_long).max_dynamic_shared) {
    cut.columns = 0, cut.lanes = choose_lanes(work, launcher.context().properties());
    grid = choose_short_grid(launcher, work, cut.lanes);
    // These blocks hand nothing over, so queued ones cost little, and even out the last round.
    if (form == OccupancyRule::Form::automatic && work.doubts.flags == nullptr) grid.blocks *= 4;
    launcher.use_at_most(grid, divide_up(work.sums * cut.lanes, grid.threads));
    return cut;
  }

  cut.lanes = cut.banks / cut.columns, cut.tiles = divide_up(work.sums, cut.columns);
  cut.value_offset = static_cast<unsigned>(bytes() - values),
  cut.flag_offset = cut.value_offset - 16;
  grid = launcher.choose_grid(work.for_long, threads, bytes());
  cut.share = round_up(divide_up(work.length, choose_splits(work, cut, grid.blocks)), 32);
  cut.splits = static_cast<unsigned>(divide_up(work.length, cut.share));
  launcher.use_at_most(grid, cut.tiles * cut.splits);
  if (cut.splits == 1) return cut;
  cut.sums = launcher.buffer<std::uint64_t>(Gpu::Workspace::zeroed,
                                            8 * work.sums * work.digits + 4 * cut.tiles);
  cut.tickets = reinterpret_cast<unsigned*>(cut.sums + work.sums * work.digits);
  cut.partials =
      launcher.buffer(Gpu::Workspace::plain, 4 * work.sums * cut.splits * work.value_words);
  return cut;
}

}  // namespace ReduceX::Impl::Along
