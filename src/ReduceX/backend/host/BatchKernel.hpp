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

struct BatchKernels {
  template <class T>
  struct Of {
    BatchOutcome (*terms)(const T* terms, std::size_t count, Slices&, Buckets&);
    /// `pieces` has room for two doubles for each product.
    BatchOutcome (*products)(const T* a, const T* b, std::size_t count, Slices&, double* pieces);
  };
  Of<float> floats;
  Of<double> doubles;
};
REDUCEX_IMPL_DECLARE_VARIANTS(BatchKernels);

}  // namespace ReduceX::Impl::Host
