#pragma once

#include <ReduceX/engine/Domain.hpp>

namespace ReduceX::Impl::Gpu {

/// How a grid covers a domain. A row is a block's width of indices, and a tile `Unroll` rows.
/// Blocks take whole tiles in turn, with no bounds checks, and then the remaining rows in turn.
///
/// A kernel with little time to spare for index arithmetic takes `Slabs`: where a box divides well,
/// a tile's rows then lie in equal slabs of it, and differ in the slowest index alone.
template <class Domain, int Unroll, bool Slabs = false>
class Walk {
  using Point = typename Domain::Point;

 public:
  static constexpr int unroll = Unroll;

  Walk(const Domain& domain, std::uint64_t grid, std::uint64_t block) : m_domain(domain) {
    if (domain.length == 0) return;
    // A short range is spread by rows over all blocks, in case the functor is slow.
    if (Unroll > 1 && domain.length > 2 * grid * block) m_tiles = domain.length / (Unroll * block);
    if constexpr (Slabs) {
      const std::uint64_t depth = domain.extent[Domain::rank - 1];
      const std::uint64_t slab_length = domain.length / depth * (depth / Unroll);
      if (m_tiles != 0 && slab_length % block == 0 && depth % Unroll <= depth / 16) {
        m_slab_depth = static_cast<typename Domain::Offset>(depth / Unroll);
        m_tiles = slab_length / block;
      }
    }
    m_first_free_block = static_cast<unsigned>(m_tiles % grid);
    m_next_row = domain.point(block);
    m_next_tile = domain.point((grid - 1) * Unroll * block);
    m_next_round = domain.point(grid * block);
  }

  /// Calls `tile(next)` for each of this thread's tiles, and `single(next)` for each index left
  /// over. They call `next(visitor)` once for each index, and it calls `visitor(indices...)`.
  template <class Device, class Tile, class Single>
  REDUCEX_IMPL_DEVICE void run(const Tile& tile, const Single& single) const {
    const std::uint64_t width = Device::threads();
    const unsigned block = Device::block();
    const unsigned blocks = Device::blocks();
    Point point;
    const auto stepper = [&](const Point& step) REDUCEX_IMPL_INLINE_LAMBDA {
      return [&](const auto& visitor) REDUCEX_IMPL_INLINE_LAMBDA {
        m_domain.visit(point, m_domain.index(point, 0), visitor);
        m_domain.advance(point, step);
      };
    };

    if (Slabs && m_slab_depth != 0) {
      Point first = m_domain.point(block * width + Device::thread());
      REDUCEX_IMPL_NO_UNROLL
      for (std::uint64_t t = block; t < m_tiles; t += blocks) {
        point = first;
        tile([&](const auto& visitor) REDUCEX_IMPL_INLINE_LAMBDA {
          m_domain.visit(point, m_domain.index(point, 0), visitor);
          point.offset[Domain::rank - 1] += m_slab_depth;
        });
        m_domain.advance(first, m_next_round);
      }
    } else if (Unroll > 1 && block < m_tiles) {
      point = m_domain.point(block * (Unroll * width) + Device::thread());
      REDUCEX_IMPL_NO_UNROLL
      for (std::uint64_t t = block; t < m_tiles; t += blocks) {
        tile(stepper(m_next_row));
        m_domain.advance(point, m_next_tile);
      }
    }

    const unsigned turn = block - m_first_free_block + (block < m_first_free_block ? blocks : 0);
    std::uint64_t flat = (m_tiles * Unroll + turn) * width + Device::thread();
    if (flat < m_domain.length) {
      point = m_domain.point(flat);
      REDUCEX_IMPL_NO_UNROLL
      for (; flat < m_domain.length; flat += blocks * width) single(stepper(m_next_round));
    }
  }

 private:
  Domain m_domain;
  Point m_next_row{};
  Point m_next_tile{};
  Point m_next_round{};
  typename Domain::Offset m_slab_depth = 0;
  unsigned m_first_free_block = 0;
  std::uint64_t m_tiles = 0;
};

/// A kernel's functor argument: the functor, or where it is if it is too large to be an argument.
template <class F>
struct Staged {
  const F* functor;
};

template <class F>
REDUCEX_IMPL_DEVICE const F& unstage(const F& functor) {
  return functor;  // NOLINT(*-return-const-ref-from-parameter): a kernel argument.
}
template <class F>
REDUCEX_IMPL_DEVICE const F& unstage(const Staged<F>& staged) {
  return *staged.functor;
}

}  // namespace ReduceX::Impl::Gpu
