#pragma once

// The host's side of a scan on a GPU.

#include <ReduceX/algorithm/scan/gpu/ScanKernel.hpp>
#include <ReduceX/reducer/Output.hpp>
#include <algorithm>

namespace ReduceX::Impl::Scan {

/// The terms of a tile that each thread sums. Long runs pay for the look-back. These let four
/// blocks of 256 threads share an H100's multiprocessor, and two a compute unit of AMD's.
template <class T>
constexpr unsigned run_length(bool has_large_shared) {
  if (std::is_same_v<T, float>) return has_large_shared ? 31 : 25;
  return has_large_shared ? 23 : 13;
}

/// A scan needs a whole warp, which has up to 64 lanes, so smaller bounds are raised to that.
/// Without any, the rare ways would take the common one's occupancy.
template <class Given>
using BoundsFor = std::conditional_t<
    Given::maxTperB == 0, Kokkos::LaunchBounds<1024, 1>,
    Kokkos::LaunchBounds<std::max(64U, unsigned{Given::maxTperB}), Given::minBperSM>>;

/// A block size from the code must be whole warps that fit. A default is cut to that.
template <class Tile>
int choose_threads(const Gpu::Launcher& launcher, const Gpu::KernelProperties& kernel) {
  const int warp = launcher.context().properties().warp_size;
  int largest = std::min(kernel.max_block_size / warp, std::min(warp, int{Gpu::max_warps})) * warp;
  while (largest > 0 &&
         Tile::shared_bytes(static_cast<std::size_t>(largest)) > kernel.max_dynamic_shared)
    largest -= warp;
  const int wanted = launcher.hints.block_size.value();
  if (largest == 0 ||
      (launcher.request().hints.block_size && (wanted % warp != 0 || wanted > largest))) {
    launcher.refuse("BlockSize is ", wanted, "; allowed for this scan are multiples of ", warp,
                    " up to ", largest);
  }
  return std::clamp(wanted / warp * warp, warp, largest);
}

/// Waits for a total, and stores it.
template <class T, class Total>
void receive_total(Gpu::Launcher& launcher, const Total& total) {
  using Fixed = FixedFormat<T>;
  if (total.is_rounded()) {
    total.template number<Fixed>(0) = Gpu::receive<T>(launcher);
  } else {
    std::int64_t digits[Fixed::digits];
    launcher.receive(Fixed::digits, [&](std::size_t d, std::uint32_t word) {
      digits[d] = static_cast<std::int32_t>(word);
    });
    total.store(0, DigitTotals<Fixed>{digits});
  }
}

/// `total` is an Output, which may be of nothing.
template <class Device, class Bounds, class T, class Domain, class F, class Total>
void on_gpu(Gpu::Launcher launcher, const Domain& domain, const F& functor, bool inclusive,
            const Total& total) {
  constexpr unsigned run = run_length<T>(Device::has_large_shared);
  using Own = Tile<Device, T, run>;
  const Gpu::Kernel kernel =
      Device::template kernel_for<Bounds, ScanKernel<Device, T, run>, Gpu::FunctorArgument<F>,
                                  Domain, Board, TotalPlace, bool>();
  const int threads =
      Scan::choose_threads<Own>(launcher, launcher.context().kernel_properties(kernel));
  Gpu::Grid grid =
      launcher.choose_grid(kernel, threads, Own::shared_bytes(static_cast<std::size_t>(threads)));

  Board board{};
  board.tiles =
      std::max<std::uint64_t>(1, (domain.length + grid.threads * run - 1) / (grid.threads * run));
  launcher.use_at_most(grid, board.tiles);

  const bool waits = !Device::template holds<typename Total::Space> && total.data() != nullptr;
  TotalPlace place{total.data(), nullptr, !total.is_rounded(), nullptr};
  const unsigned words = place.unrounded ? FixedFormat<T>::digits : Gpu::Packed<T>::count;
  if (waits) place.outbox = launcher.open_outbox(words);
  if (launcher.needs_receipts()) place.receipt = place.outbox + words;
  board.tickets = launcher.buffer<std::uint64_t>(Gpu::Workspace::zeroed, 2 * sizeof(std::uint64_t));
  board.pairs = launcher.buffer<std::uint64_t>(
      Gpu::Workspace::stamped, board.tiles * 2 * Board::pair_words * sizeof(std::uint64_t));
  board.digits = launcher.buffer<std::uint32_t>(
      Gpu::Workspace::plain,
      board.wide_sums() * FixedFormat<T>::first_special * sizeof(std::uint32_t));
  board.stamp = launcher.stamp();

  const auto& argument = launcher.stage(functor);
  launcher.run(grid, {&argument, &domain, &board, &place, &inclusive});
  launcher.submit();
  if (waits) Scan::receive_total<T>(launcher, total);
  launcher.end();
}

}  // namespace ReduceX::Impl::Scan
