// Sums one batch of terms exactly.

#include <ReduceX/backend/host/vector/Slicing.hpp>

namespace ReduceX::Impl::Host {
namespace {

using Bucket = VectorOf<std::uint64_t, 16>::type;

template <int Count, class T>
void slice(const T* terms, std::size_t count, int unit_exponent, Slices& slices) {
  Slicer<Count> slicer(unit_exponent);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; i += lanes)
    slicer.add(load_widened<Doubles, T>(terms + i, EachLane{}));
  for (int k = 0; k < Count; ++k) slices.total[k] = slicer.total(k, count);
}

/// The pairs (low, high) of the even lanes, or of the odd ones.
template <std::size_t Odd, class V, std::size_t... Lane>
V interleave(V low, V high, std::index_sequence<Lane...> /*lanes*/) {
  return V{(Lane % 2 == 0 ? low : high)[Lane / 2 * 2 + Odd]...};
}

/// Integers only, so it holds for any data, rounding mode and flush-to-zero setting. Unless `Tiny`,
/// no nonzero term belongs in a sign's lowest bucket, and zeros are free to spoil that bucket.
template <bool Tiny, class T>
void bucket(const T* terms, std::size_t count, Buckets& buckets) {
  using Format = FloatFormat<T>;
  using Bits = typename Format::Bits;
  constexpr std::size_t group = batch_granule;
  static_assert(Format::precision + 31 - Buckets::split <= Buckets::split,
                "The high sums must not wrap.");
  // A group is cut while the one before it is added, which keeps all of the core's ports busy.
  alignas(64) Bucket pairs[2][2][group / 2];
  alignas(64) std::uint64_t addresses[2][group];
  const auto first_bucket = reinterpret_cast<std::uintptr_t>(buckets.pair);
  const auto cut = [&](std::size_t first) {
    for (std::size_t i = 0; i < group; i += lanes) {
      const auto bits = load_widened<Words, Bits>(terms + first + i, EachLane{});
      Words exponent = bits >> Format::fraction_bits;
      Words mantissa = (bits & Format::fraction_mask) | Format::hidden_bit;
      if constexpr (Tiny) {
        const Words subnormal = ((exponent & Format::special_exponent) - 1) >> 63;
        exponent |= subnormal;
        mantissa ^= subnormal << Format::fraction_bits;
      }
      const Words address = (exponent >> 5) * sizeof(Bucket) + first_bucket;
      __builtin_memcpy(&addresses[first / group % 2][i], &address, sizeof address);
      const Words shift = exponent & 31;
      const Words low = mantissa << shift;
      const Words high = mantissa >> (Buckets::split - shift);
      const Words even = interleave<0>(low, high, EachLane{});
      const Words odd = interleave<1>(low, high, EachLane{});
      __builtin_memcpy(&pairs[first / group % 2][0][i / 2], &even, sizeof even);
      __builtin_memcpy(&pairs[first / group % 2][1][i / 2], &odd, sizeof odd);
    }
  };

  std::uint64_t* const lowest[] = {buckets.pair[0],
                                   buckets.pair[(Format::special_exponent + 1) / 32]};
  const Bucket saved[] = {load<Bucket>(lowest[0]), load<Bucket>(lowest[1])};
  cut(0);
  for (std::size_t first = 0; first < count; first += group) {
    if (first + group < count) cut(first + group);
    const auto& own = pairs[first / group % 2];
#pragma GCC unroll 32
    for (std::size_t k = 0; k < group; ++k) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): vector code found it, in a third of the steps.
      auto* const total = reinterpret_cast<std::uint64_t*>(addresses[first / group % 2][k]);
      const Bucket sum = load<Bucket>(total) + own[k % 2][k / 2];
      __builtin_memcpy(total, &sum, sizeof sum);
    }
  }
  for (std::size_t sign = 0; !Tiny && sign < 2; ++sign)
    __builtin_memcpy(lowest[sign], &saved[sign], sizeof(Bucket));
}

}  // namespace

template <InstructionSet Set, class T>
BatchOutcome sum_batch(const T* terms, std::size_t count, Slices& slices, Buckets& buckets) {
  using Format = FloatFormat<T>;
  const auto [lowest, highest] = find_exponents(terms, count);
  if (highest == int{Format::special_exponent}) return BatchOutcome::refused;
  if (lowest > highest) {
    slices.count = 0;
    return BatchOutcome::sliced;
  }

  slices.count = slices_for(highest - lowest + Format::precision);
  slices.position = static_cast<unsigned>(lowest);
  const int unit_exponent = lowest + Format::unit_exponent;
  if (slices.count <= Slices::max_count && lowest > 0 && has_room(unit_exponent, slices.count) &&
      rounds_to_nearest()) {
    with_constant<Slices::max_count>(slices.count, [&](auto constant) {
      slice<constant.value>(terms, count, unit_exponent, slices);
    });
    return BatchOutcome::sliced;
  }
  (lowest < 32 ? bucket<true, T> : bucket<false, T>)(terms, count, buckets);
  return BatchOutcome::bucketed;
}

REDUCEX_IMPL_COMPILE(sum_batch, float);
REDUCEX_IMPL_COMPILE(sum_batch, double);

}  // namespace ReduceX::Impl::Host
