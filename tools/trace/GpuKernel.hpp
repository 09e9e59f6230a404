#pragma once

// One launch reads all allocations. Each block takes a stretch of one of them, and stores its sums
// in the host's memory, so nothing has to be cleared before, or copied after.

#include "GpuRuntime.hpp"

namespace ReduceX::Trace {

inline constexpr unsigned block_size = 256;
inline constexpr unsigned unroll = 4;

/// One block's share of an allocation. It counts pairs of words, which a thread loads as one.
struct alignas(16) Stretch {
  const unsigned char* data;
  std::uint64_t bytes, first, end;
};

struct alignas(16) WordPair {
  std::uint64_t word[2];
};

/// Adds `Count` pairs, a block's width apart. All are loaded first, so that the loads overlap.
template <unsigned Count>
REDUCEX_IMPL_DEVICE void add_pairs(const WordPair* data, std::uint64_t first,
                                   const Targets& targets, WordSums& sums) {
  WordPair pairs[Count];
  REDUCEX_IMPL_UNROLL
  for (unsigned i = 0; i < Count; ++i) pairs[i] = data[first + i * block_size];
  const std::uint64_t seed = Impl::Fingerprint::seed_of(2 * first);
  bool may_point = false;
  REDUCEX_IMPL_UNROLL
  for (unsigned i = 0; i < 2 * Count; ++i) {
    const std::uint64_t word = pairs[i / 2].word[i % 2];
    sums.add(seed + (i / 2 * 2 * block_size + i % 2) * Impl::Fingerprint::key_factor, word);
    may_point |= targets.envelope.hold(word);
  }
  if (!may_point) return;
  may_point = false;
  REDUCEX_IMPL_UNROLL
  for (unsigned i = 0; i < 2 * Count; ++i) may_point |= targets.are_near(pairs[i / 2].word[i % 2]);
  // Loading again keeps this rare loop short, and the pairs in registers.
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned i = 0; may_point && i < 2 * Count; ++i) {
    const std::uint64_t pair = first + i / 2 * block_size;
    sums.add_if_pointer(Impl::Fingerprint::seed_of(2 * pair + i % 2), data[pair].word[i % 2],
                        targets);
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): kernels take only values.
__global__ __launch_bounds__(block_size) static void read_stretches(const Stretch* stretches,
                                                                    const Targets targets,
                                                                    WordSums* of_block) {
  const Stretch stretch = stretches[blockIdx.x];
  const auto [start, bytes, first, end] = stretch;
  const auto* const data = reinterpret_cast<const WordPair*>(start);

  WordSums sums{};
  std::uint64_t pair = first + threadIdx.x;
  for (; pair + (unroll - 1) * block_size < end; pair += unroll * block_size)
    add_pairs<unroll>(data, pair, targets, sums);
  for (; pair < end; pair += block_size) add_pairs<1>(data, pair, targets, sums);
  if (first == 0 && threadIdx.x == 0) {
    if (bytes % sizeof(WordPair) >= 8) {
      const std::uint64_t all_pairs = bytes / sizeof(WordPair);
      const std::uint64_t seed = Impl::Fingerprint::seed_of(2 * all_pairs);
      const std::uint64_t word = *reinterpret_cast<const std::uint64_t*>(data + all_pairs);
      sums.add(seed, word);
      sums.add_if_pointer(seed, word, targets);
    }
    sums.add_end(start, bytes);
  }

  __shared__ WordSums of_thread[block_size];
  for (unsigned half = block_size / 2; half != 0; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) of_thread[threadIdx.x] = sums;
    __syncthreads();
    if (threadIdx.x < half) sums += of_thread[threadIdx.x + half];
  }
  if (threadIdx.x == 0) of_block[blockIdx.x] = sums;
}

}  // namespace ReduceX::Trace
