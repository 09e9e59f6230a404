#pragma once

// The decoupled look-back of Merrill and Garland, "Single-pass parallel prefix scan", 2016, by
// which a tile learns the sum of all earlier ones. It posts its own sum, adds those of the tiles
// before it back to one that has posted a sum through itself, and then posts that sum too. Exact
// sums do not depend on how far it had to look.
//
// Tiles are taken in order, by ticket, and a tile's own sum is posted before its block waits for
// anything. So a block waits only for blocks that are running.

#include <ReduceX/algorithm/scan/Terms.hpp>
#include <ReduceX/backend/gpu/Workspace.hpp>
#include <ReduceX/collective/Groups.hpp>

namespace ReduceX::Impl::Scan {

/// What a posted sum covers: one tile, or that and all before it.
enum class Reach : unsigned { own, through };

/// The global memory of a scan.
struct Board {
  static constexpr unsigned pair_words = Gpu::Packed<DoubleDouble>::count;
  /// Only so many tiles share the room for one wide sum `through`, which saves memory.
  static constexpr unsigned wide_period = 4;

  std::uint64_t tiles;
  std::uint64_t* tickets;  ///< For tiles, and for blocks that have ended. Zero between calls.
  std::uint64_t* pairs;    ///< Stamped words. A spoilt pair stands for a wide sum.
  std::uint32_t* digits;   ///< Those of the wide sums.
  std::uint32_t stamp;

  // A tile's words lie together. Among other tiles' words, they cost an H100's scan a sixth more.
  REDUCEX_IMPL_FORCEINLINE std::uint64_t* pair(std::uint64_t tile, Reach reach) const {
    return pairs + (2 * tile + static_cast<unsigned>(reach)) * pair_words;
  }
  REDUCEX_IMPL_FORCEINLINE std::uint64_t wide_sums() const {
    return tiles + tiles / wide_period + 1;
  }
  REDUCEX_IMPL_FORCEINLINE std::uint32_t* digit(std::uint64_t tile, Reach reach, unsigned d) const {
    return digits + d * wide_sums() + (reach == Reach::own ? tile : tiles + tile / wide_period);
  }
};

template <class Device>
struct LookBack {
  const Board& board;

  REDUCEX_IMPL_DEVICE void post(std::uint64_t tile, Reach reach, const DoubleDouble& sum) const {
    const auto packed = Gpu::Packed<DoubleDouble>::of(sum);
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Board::pair_words; k += 2) {
      Device::store_two(board.pair(tile, reach) + k, Gpu::stamped_word(board.stamp, packed.word[k]),
                        Gpu::stamped_word(board.stamp, packed.word[k + 1]));
    }
  }

  /// Whether the sum is there yet.
  REDUCEX_IMPL_DEVICE bool try_read(std::uint64_t tile, Reach reach, DoubleDouble& sum) const {
    Gpu::Packed<DoubleDouble> packed;
    bool there = true;
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Board::pair_words; k += 2) {
      std::uint64_t a, b;
      Device::load_two(board.pair(tile, reach) + k, a, b);
      packed.word[k] = static_cast<std::uint32_t>(a),
      packed.word[k + 1] = static_cast<std::uint32_t>(b);
      there &= Gpu::has_stamp(a, board.stamp) && Gpu::has_stamp(b, board.stamp);
    }
    packed.unpack(sum);
    return there;
  }

  /// A whole warp calls this. Lane 0 gets the sum before `tile`, which may be spoilt. That is the
  /// sum through tile `stop`, if that is not negative, and the own sums of those between.
  REDUCEX_IMPL_DEVICE DoubleDouble sum_before(std::uint64_t tile, std::int64_t& stop) const {
    const unsigned size = Device::warp_size(), lane = Gpu::lane_of<Device>();
    DoubleDouble sum{};
    stop = static_cast<std::int64_t>(tile) - 1;
    if (tile == 0) return sum;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned passed = size; passed == size; stop -= passed) {
      DoubleDouble own{}, through{};
      bool is_through = true;
      for (; stop >= lane; Device::pause()) {
        const auto other = static_cast<std::uint64_t>(stop - lane);
        const bool has_own = try_read(other, Reach::own, own);
        is_through = try_read(other, Reach::through, through);
        if (has_own || is_through) break;
      }
      passed = Gpu::first_lane<Device>(Device::vote(is_through));
      if (is_through) own = through;
      if (lane <= passed) sum.add(own);
    }
    return Gpu::Lanes<Device>::of().reduce(sum);
  }
};

}  // namespace ReduceX::Impl::Scan
