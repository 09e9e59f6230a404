#pragma once

// The interface to the vector code. It passes only plain data: each variant is compiled with its
// own instruction set, so they must share no inline function with the rest of the library.

#include <ReduceX/backend/host/Processor.hpp>
#include <cstddef>
#include <cstdint>

namespace ReduceX::Impl::Host {

/// A batch's length is a multiple of the first and at most the second.
inline constexpr std::size_t batch_granule = 32;
inline constexpr std::size_t max_batch = 512;

/// A narrow batch's sum: the sum of total[k] * 2^(position + k * stride).
struct Slices {
  static constexpr int max_count = 5;  // With more, bucketing is faster.
  static constexpr int stride = 52;
  int count;
  unsigned position;
  std::int64_t total[max_count];
};

/// Running sums of wide batches: one pair for each sign and each 32 exponents. A mantissa is
/// shifted by its exponent modulo 32. The pair sums that modulo 2^64, and its bits from `split` up.
/// The two tell the whole sum for up to `capacity` terms.
struct Buckets {
  static constexpr int split = 42;
  static constexpr std::size_t capacity = std::size_t{1} << (64 - split);
  alignas(64) std::uint64_t pair[128][2];
};

enum class BatchOutcome {
  sliced,    ///< The sum is in the Slices.
  bucketed,  ///< The terms were added to the Buckets.
  split,     ///< The products were written as doubles: all the rounded ones, then their errors.
  refused  ///< Nothing was done: some value is not finite, or a product is beyond a double's range.
};

template <InstructionSet Set, class T>
BatchOutcome sum_batch(const T* terms, std::size_t count, Slices& slices, Buckets& buckets);
/// `pieces` has room for two doubles for each product.
template <InstructionSet Set, class T>
BatchOutcome sum_products(const T* left, const T* right, std::size_t count, Slices& slices,
                          double* pieces);

/// A scan's sum before a batch, to 106 bits or more. It is below 2^top, and a multiple of 2^bottom.
struct Start {
  double high, low;
  int top, bottom;
};

enum class PrefixOutcome {
  exact,    ///< Every prefix is stored, and `high` and `low` are now exactly the last.
  proven,   ///< Every prefix is stored.
  partial,  ///< Those that could not be proven are NaN.
  refused   ///< Nothing was done: some value is not finite, or is near the top of the range.
};

/// Stores the rounded sum through each term of a batch. It needs DefaultArithmetic.
template <InstructionSet Set, class T>
PrefixOutcome scan_in_vectors(const T* terms, std::size_t count, Start& sum, T* prefixes);

// These two take a ThreadSum's list, as HostForm's members do, and need DefaultArithmetic.
template <InstructionSet Set, class Fixed>
bool try_round_list(const typename Fixed::Term* terms, unsigned count,
                    typename Fixed::Scalar& result);
template <InstructionSet Set, class Fixed>
int condense_list(const typename Fixed::Term* terms, unsigned count, double* slices);

}  // namespace ReduceX::Impl::Host
