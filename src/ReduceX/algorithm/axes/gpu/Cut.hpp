#pragma once

#include <ReduceX/collective/GridSum.hpp>
#include <ReduceX/collective/Handover.hpp>

namespace ReduceX::Impl::Along {

/// A BlockSum of up to so many digits always has all banks, which its kernel can then know.
inline constexpr unsigned few_digits = 160;

/// Which sums the estimates have left to the exact kernels. Without `flags`, that is all.
struct Doubts {
  std::uint32_t* any;  ///< Has `stamp` if some flag is set.
  std::uint32_t stamp;
  char* flags;  ///< One for each sum.

  REDUCEX_IMPL_FORCEINLINE bool are_none() const { return flags != nullptr && *any != stamp; }
  REDUCEX_IMPL_FORCEINLINE bool has(std::uint64_t first, unsigned count = 1) const {
    bool is_set = flags == nullptr;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; !is_set && k < count; ++k) is_set = flags[first + k] != 0;
    return is_set;
  }
};

/// How a grid shares out the sums. Short ones each go to some `lanes` of a warp. Long ones go to
/// blocks in *tiles* of `columns` sums, each of which has `lanes` banks of a BlockSum. If tiles are
/// few, each is split among several blocks.
struct Cut {
  unsigned lanes;
  unsigned columns;  ///< 0 if the sums are short.
  unsigned banks, splits;
  std::uint64_t tiles, share;          ///< The second is a split's reduced points.
  unsigned flag_offset, value_offset;  ///< In shared memory, behind the BlockSum.
  Doubts doubts;
  // These serve splits.
  unsigned* tickets;    ///< One for each tile.
  std::uint64_t* sums;  ///< The digits of each sum.
  void* partials;       ///< The ordinary values of each split of each sum.
};

/// What the cut depends on.
struct Work {
  Gpu::Kernel for_held, for_short, for_long;  ///< The first may be null.
  std::uint64_t sums, length, run;
  unsigned digits, value_words, term_bytes;
  Doubts doubts;
};

/// Chooses a kernel and its grid, and leases its buffers.
Cut cut_work(Gpu::Launcher& launcher, const Work& work, Gpu::Grid& grid);

}  // namespace ReduceX::Impl::Along
