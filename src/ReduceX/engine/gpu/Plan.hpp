#pragma once

#include <ReduceX/Macros.hpp>
#include <cstddef>
#include <cstdint>

namespace ReduceX::Impl::Gpu {

/// What one launch of a reduction's kernel does. All but `reduce` run as one block.
enum class Stage : std::uint8_t {
  prepare,  ///< Sets the replicas to the identity.
  reduce,
  collect  ///< Finishes what the launch before it published.
};

/// Who gets a block's partial result.
enum class Route : std::uint8_t {
  alone,       ///< Nobody: it is the only block.
  host,        ///< The host, as one record of the outbox for each block.
  last_block,  ///< The block that takes the last ticket.
  next_launch  ///< A `collect` launch.
};

/// A counted exact sum keeps the number of blocks that have added to it in its low bits. A block
/// adds less than 2^37 in magnitude, so the rest of the word holds any such total.
inline constexpr int count_bits = 13;
inline constexpr unsigned max_counted_blocks = 1U << (count_bits - 1);

inline constexpr std::size_t cache_line = 128;
inline constexpr unsigned max_columns = 32;  // The banks of shared memory, on both vendors.

/// A reduction kernel's run-time arguments, other than the user's.
struct Plan {
  Stage stage;
  Route route;
  bool atomic_values;  ///< Ordinary values go to replicas, not partials.
  std::uint32_t tag;   ///< This call's number.

  // Shared memory holds the table, then the last-block flag, then ordinary values.
  unsigned columns;  ///< Of the table. With 0, terms go straight to `sums`.
  unsigned flag_offset;
  unsigned value_offset;
  unsigned array_stride;

  unsigned partial_count;
  unsigned replica_count;   ///< Of ordinary values, and of `sums`.
  unsigned replica_stride;  ///< In bytes.
  unsigned sum_stride;      ///< In words.

  std::uint32_t* ticket;
  void* partials;
  char* replicas;
  std::uint64_t* sums;    ///< Exact rows, zero between calls.
  std::uint64_t* folded;  ///< Where several replicas of them are added up; likewise zero.
  std::int64_t* totals;   ///< Exact rows on their way to be rounded on the device.
  std::uint64_t* outbox;  ///< Records for the host: the values' words, then two for each row.
};

REDUCEX_IMPL_FORCEINLINE constexpr unsigned words_in(std::size_t bytes) {
  return static_cast<unsigned>((bytes + 3) / 4);
}

/// A tagged word: 32 bits of data under the call's number. It proves by itself that it is fresh,
/// so it needs no order with any other word.
REDUCEX_IMPL_FORCEINLINE std::uint64_t tagged_word(std::uint32_t tag, std::uint32_t data) {
  return std::uint64_t{tag} << 32 | data;
}
REDUCEX_IMPL_FORCEINLINE bool has_tag(std::uint64_t word, std::uint32_t tag) {
  return word >> 32 == tag;
}

}  // namespace ReduceX::Impl::Gpu
