#pragma once

#include <ReduceX/call/Domain.hpp>

namespace ReduceX::Impl::Gpu {

/// How a grid covers a domain. A stripe is a block's width of indices, and a tile `Unroll` stripes.
/// Blocks take whole tiles in turn, with no bounds checks, and then the remaining stripes in turn.
///
/// A kernel with little time to spare for index arithmetic takes `Slabs`: where a box divides well,
/// a tile's stripes then lie in equal slabs of it, and differ in the slowest index alone.
template <class DomainType, int Unroll, bool Slabs = false>
struct Walk {
  using Domain = DomainType;
  static constexpr int unroll = Unroll;
  static constexpr bool may_have_slabs = Slabs;
  /// A range's tiles are taken from its end, which the kernel before has left in the cache.
  static constexpr bool goes_back = Domain::rank == 1;

  Domain domain;
  typename Domain::Point next_stripe{}, next_tile{}, next_round{};
  typename Domain::Offset slab_depth = 0;  ///< 0 unless the tiles lie in slabs.
  unsigned first_free_block = 0;           ///< Whose turn it is after the last tile.
  std::uint64_t tiles = 0;

  Walk(const Domain& box, std::uint64_t blocks, std::uint64_t threads) : domain(box) {
    if (box.length == 0) return;
    // A range with too few tiles for the blocks is spread by stripes, in case the functor is slow.
    tiles = box.length / (Unroll * threads);
    if (Unroll == 1 || 4 * tiles < 3 * blocks) tiles = 0;
    if constexpr (Slabs) {
      const std::uint64_t depth = box.extent[Domain::rank - 1];
      const std::uint64_t slab_length = box.length / depth * (depth / Unroll);
      if (tiles != 0 && slab_length % threads == 0 && depth % Unroll <= depth / 16) {
        slab_depth = static_cast<typename Domain::Offset>(depth / Unroll);
        tiles = slab_length / threads;
      }
    }
    first_free_block = static_cast<unsigned>(tiles % blocks);
    next_stripe = box.point(threads);
    next_tile = box.point(((goes_back ? 0 - blocks : blocks) - 1) * Unroll * threads);
    next_round = box.point(blocks * threads);
  }
};

/// A walk is either its `tiles` or its `slabs`, and then the remaining `stripes`.
enum class Stretch { tiles, slabs, stripes };

/// The calling thread's way through one stretch: for each round, `take` gives `unroll` indices.
template <class Device, Stretch stretch, class WalkType>
class Cursor {
  static constexpr bool by_stripes = stretch == Stretch::stripes;

 public:
  static constexpr int unroll = by_stripes ? 1 : WalkType::unroll;

  REDUCEX_IMPL_DEVICE explicit Cursor(const WalkType& walk) : m_walk(walk) {
    const std::uint64_t width = Device::threads();
    const unsigned block = Device::block();
    const unsigned turn =
        block - walk.first_free_block + (block < walk.first_free_block ? Device::blocks() : 0);
    const std::uint64_t tile = WalkType::goes_back ? walk.tiles - 1 - block : block;
    const std::uint64_t stripe = by_stripes ? walk.tiles * WalkType::unroll + turn
                                            : tile * (stretch == Stretch::tiles ? unroll : 1);
    const std::uint64_t first = stripe * width + Device::thread();
    m_round = by_stripes ? first : block;
    if (has_round()) m_point = m_first = walk.domain.point(first);
  }

  REDUCEX_IMPL_DEVICE bool has_round() const {
    return m_round < (by_stripes ? m_walk.domain.length : m_walk.tiles);
  }

  /// See `Domain::arguments`.
  REDUCEX_IMPL_DEVICE auto take() {
    const auto arguments = m_walk.domain.arguments(m_point);
    if constexpr (stretch == Stretch::tiles) m_walk.domain.advance(m_point, m_walk.next_stripe);
    if constexpr (stretch == Stretch::slabs)
      m_point.offset[WalkType::Domain::rank - 1] += m_walk.slab_depth;
    return arguments;
  }

  REDUCEX_IMPL_DEVICE void next_round() {
    m_round += std::uint64_t{Device::blocks()} * (by_stripes ? Device::threads() : 1);
    if constexpr (stretch == Stretch::tiles) {
      m_walk.domain.advance(m_point, m_walk.next_tile);
    } else {
      m_walk.domain.advance(m_first, m_walk.next_round);
      m_point = m_first;
    }
  }

 private:
  const WalkType& m_walk;
  std::uint64_t m_round;
  typename WalkType::Domain::Point m_point{}, m_first{};
};

}  // namespace ReduceX::Impl::Gpu
