#pragma once

#include <ReduceX/algorithm/scan/gpu/Tile.hpp>
#include <ReduceX/collective/Handover.hpp>

namespace ReduceX::Impl::Scan {

/// Where a kernel stores the total: at `place` on the device, in an outbox, or nowhere.
struct TotalPlace {
  void* place;
  std::uint64_t* outbox;
  bool unrounded;
  std::uint64_t* receipt;  ///< If the host needs one.
};

/// Blocks are whole warps. Each takes tiles until none is left.
template <class Device, class T, unsigned Run>
class ScanKernel {
  using Own = Tile<Device, T, Run>;

 public:
  /// With `inclusive`, the final call for an index gets a sum that has its own term too.
  template <class Argument, class Domain>
  REDUCEX_IMPL_DEVICE static void run(const Argument& argument, const Domain& domain,
                                      const Board& board, const TotalPlace& total,
                                      const bool& inclusive) {
    const auto& functor = Gpu::unstage(argument);
    const unsigned length = Device::threads() * Run;
    do {
      const std::uint64_t tile = take_ticket(board);
      if (tile >= board.tiles) break;
      const std::uint64_t first = tile * length;
      const bool is_last = tile + 1 == board.tiles;
      const unsigned count = is_last ? static_cast<unsigned>(domain.length - first) : length;

      // A way that fails has overwritten the terms, so the next needs them anew. The loop keeps the
      // functor's code from being repeated.
      REDUCEX_IMPL_NO_UNROLL
      for (Way way = Way::double_doubles; way != Way::none;) {
        evaluate(functor, domain, first, count);
        way = Own::round_prefixes(way, board, tile, /*needs_through=*/is_last && total.unrounded);
      }
      if (is_last && Device::thread() == 0) deliver(total, board.stamp, Own::values()[length - 1]);
      finish(functor, domain, first, count, Own::values() - (inclusive ? 0 : 1));
    } while (Device::blocks() < board.tiles);
    if (total.receipt == nullptr) return;
    Device::barrier();
    if (Device::blocks() == 1 ||
        Gpu::arrives_last<Device>(reinterpret_cast<unsigned*>(board.tickets + 1), Device::blocks(),
                                  Own::shared().is_last, Gpu::Order::for_receipt))
      Gpu::send_receipt<Device>(total.receipt, board.stamp);
  }

 private:
  /// Blocks that take several tiles each end with a ticket for none. The last ticket resets them.
  REDUCEX_IMPL_DEVICE static std::uint64_t take_ticket(const Board& board) {
    if (Device::thread() == 0) {
      const std::uint64_t all =
          Device::blocks() + (Device::blocks() < board.tiles ? board.tiles : 0);
      const std::uint64_t ticket = all == 1 ? 0 : Device::add(board.tickets, std::uint64_t{1});
      if (ticket + 1 == all) Device::store(board.tickets, std::uint64_t{0});
      Own::shared().number = ticket;
    }
    Device::barrier();
    return Own::shared().number;
  }

  /// The place in the tile of this thread's call number k. Neighbouring lanes have neighbouring
  /// indices, and a warp has those whose terms it sums.
  REDUCEX_IMPL_DEVICE static unsigned place(unsigned k) {
    const unsigned lane = Gpu::lane_of<Device>();
    return (Device::thread() - lane) * Run + lane + k * Device::warp_size();
  }

  template <class Domain>
  REDUCEX_IMPL_DEVICE static auto indices(const Domain& domain, std::uint64_t first, unsigned k) {
    using Offset = typename Domain::Offset;
    return domain.arguments({{static_cast<Offset>(first) + place(0) + k * Device::warp_size()}});
  }

  template <class F, class Domain>
  REDUCEX_IMPL_DEVICE static void evaluate(const F& functor, const Domain& domain,
                                           std::uint64_t first, unsigned count) {
    T terms[Run];  // All loads are under way before the first is used.
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Run; ++k)
      terms[k] =
          place(k) < count ? Scan::call(functor, indices(domain, first, k), T{}, false) : T{};
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Run; ++k) Own::values()[place(k)] = terms[k];
    Device::lane_barrier();
  }

  template <class F, class Domain>
  REDUCEX_IMPL_DEVICE static void finish(const F& functor, const Domain& domain,
                                         std::uint64_t first, unsigned count, const T* sums) {
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Run; ++k) {
      if (place(k) < count) Scan::call(functor, indices(domain, first, k), sums[place(k)], true);
    }
  }

  REDUCEX_IMPL_DEVICE_CALL static void deliver(const TotalPlace total, std::uint32_t stamp,
                                               T rounded) {
    const Gpu::StampedWords<Device, true> outbox{total.outbox, stamp};
    const std::int64_t* const digits = Own::shared().through.digit;
    if (total.outbox != nullptr && total.unrounded) {
      REDUCEX_IMPL_NO_UNROLL
      for (unsigned d = 0; d < FixedFormat<T>::digits; ++d)
        outbox.store(d, static_cast<std::uint32_t>(digits[d]));
    } else if (total.outbox != nullptr) {
      Gpu::store_value(outbox, 0, rounded);
    } else if (total.unrounded) {
      static_cast<ThreadSum<FixedFormat<T>>*>(total.place)
          ->assign(DigitTotals<FixedFormat<T>>{digits});
    } else if (total.place != nullptr) {
      *static_cast<T*>(total.place) = rounded;
    }
  }
};

}  // namespace ReduceX::Impl::Scan
