#pragma once

// A sum of tiles that two doubles cannot hold.

#include <ReduceX/algorithm/scan/gpu/LookBack.hpp>
#include <ReduceX/collective/BlockSum.hpp>
#include <ReduceX/number/Estimate.hpp>

namespace ReduceX::Impl::Scan {

/// The digits of a wide sum that are not zero, and its kinds of special term.
struct Outline {
  std::uint16_t low, high;
  std::uint32_t specials;
};

/// A wide sum in shared memory. Its digits have either sign, so a negative sum is as short as a
/// positive one. On the Board, a spoilt pair with its Outline follows its digits after a fence.
template <class Device, class T>
struct WideSum {
  using Fixed = FixedFormat<T>;
  static constexpr unsigned banks = 4;
  using Table = Gpu::BlockSum<Device, banks>;

  std::int64_t digit[Fixed::digits];  ///< A DigitRow.
  Outline outline;

  /// One warp calls this, after a barrier.
  REDUCEX_IMPL_DEVICE void take(const Table& table) {
    const unsigned lane = Gpu::lane_of<Device>();
    unsigned low = Fixed::first_special, high = 0;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned first = 0; first < Fixed::digits; first += Device::warp_size()) {
      const unsigned d = first + lane;
      if (d < Fixed::digits) digit[d] = table.total(d);
      const std::uint64_t used = Device::vote(d < Fixed::first_special && digit[d] != 0);
      if (used != 0 && high == 0) low = first + Gpu::first_lane<Device>(used);
      if (used != 0) high = first + static_cast<unsigned>(bit_width(used));
    }
    Device::lane_barrier();
    if (lane == 0) carry(low, high);
    Device::lane_barrier();
  }

  /// The same warp calls this.
  REDUCEX_IMPL_DEVICE void post(const Board& board, std::uint64_t tile, Reach reach) const {
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned d = outline.low + Gpu::lane_of<Device>(); d < outline.high;
         d += Device::warp_size())
      Device::store(board.digit(tile, reach, d), static_cast<std::uint32_t>(digit[d]));
    Device::lane_barrier();
    Device::device_fence();
    if (Gpu::lane_of<Device>() != 0) return;
    DoubleDouble mark{{Strict::of(bit_cast<double>(outline)), {}}};
    mark.spoil();
    LookBack<Device>{board}.post(tile, reach, mark);
  }

  /// One thread adds a posted sum, wide or not, to `table`.
  REDUCEX_IMPL_DEVICE static void add_posted(const Table& table, const Board& board,
                                             std::uint64_t tile, Reach reach) {
    DoubleDouble pair;
    while (!LookBack<Device>{board}.try_read(tile, reach, pair)) Device::pause();
    const auto row = table.template row<Fixed>();
    if (!pair.is_spoilt()) {
      for (const Strict level : pair.level) row.add(piece_of<Fixed>(level.bits()));
      return;
    }
    Device::device_fence();
    const auto posted = bit_cast<Outline>(pair.level[0].bits());
    row.add_specials(posted.specials);
    constexpr unsigned in_flight = 8;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned first = posted.low; first < posted.high; first += in_flight) {
      std::uint32_t some[in_flight];
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < in_flight; ++k)
        some[k] = first + k < posted.high ? Device::load(board.digit(tile, reach, first + k)) : 0;
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < in_flight; ++k) {
        if (some[k] != 0)
          row.add(Piece::of(static_cast<std::int32_t>(some[k]), (first + k) * digit_bits));
      }
    }
  }

  /// The top digits, and a bound on the rest. It proves nothing if the sum is special or overflows.
  REDUCEX_IMPL_DEVICE Estimate<StrictArithmetic> estimate() const {
    constexpr int enough = 5;
    Estimate<StrictArithmetic> sum{};
    const int last = outline.high - enough > outline.low ? outline.high - enough : outline.low;
    REDUCEX_IMPL_NO_UNROLL
    for (int d = outline.high - 1; d >= last; --d)
      sum.add(exact_ldexp(digit[d], d * digit_bits + Fixed::unit_exponent));
    if (last > outline.low)
      sum.lost = sum.lost + exact_ldexp(1, last * digit_bits + Fixed::unit_exponent);
    if (outline.specials != 0) sum.lost = Strict::nan();
    return sum;
  }

 private:
  REDUCEX_IMPL_DEVICE void carry(unsigned low, unsigned high) {
    Carry<digit_bits, true> next;
    unsigned end = low;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned d = low; d < Fixed::first_special && (d < high || next.rest != 0); ++d) {
      digit[d] = next(digit[d]);
      if (digit[d] != 0) end = d + 1;
    }
    while (low < end && digit[low] == 0) ++low;
    outline = {static_cast<std::uint16_t>(low), static_cast<std::uint16_t>(end),
               specials_in<Fixed>(digit)};
  }
};

}  // namespace ReduceX::Impl::Scan
