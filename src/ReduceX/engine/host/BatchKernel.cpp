// Sums one batch exactly. CMake compiles this file once for each instruction set, naming the
// variant and its vector width.

#include <ReduceX/engine/host/BatchKernel.hpp>
#include <ReduceX/exact/FloatFormat.hpp>  // Only for its constants.
#include <utility>

#if defined(__FAST_MATH__) || __FLT_EVAL_METHOD__ > 0
#error "Slicing needs each addition rounded to double, as written."
#endif

namespace ReduceX::Impl::Host {
namespace {

template <class T, std::size_t Bytes = REDUCEX_IMPL_VECTOR_BYTES>
struct VectorOf {
  using type __attribute__((vector_size(Bytes))) = T;
};
template <class T>
using Vector = typename VectorOf<T>::type;
using Words = Vector<std::uint64_t>;
using Doubles = Vector<double>;
using Pair = VectorOf<std::uint64_t, 16>::type;
constexpr std::size_t lanes = sizeof(Words) / 8;
using EachLane = std::make_index_sequence<lanes>;

template <class V>
V load(const void* from) {
  V value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class To, class From>
To same_bits(From from) {
  return load<To>(&from);
}

/// One vector of type V, from as many values of a type that may be narrower.
template <class V, class T, std::size_t... Lane>
V load_widened(const void* from, std::index_sequence<Lane...> /*lanes*/) {
  const auto narrow = load<typename VectorOf<T, lanes * sizeof(T)>::type>(from);
  return V{narrow[Lane]...};
}

struct Exponents {
  int lowest;  // At most that of any nonzero term, and above `highest` if there is none.
  int highest;
};

/// Compares only each term's top 16 bits, which hold the exponent: every instruction set can.
template <class T>
Exponents find_exponents(const T* terms, std::size_t count) {
  using Format = FloatFormat<T>;
  using Bits = Vector<typename Format::Bits>;
  using Shorts = Vector<std::int16_t>;
  constexpr std::size_t step = sizeof(Bits) / sizeof(T);
  constexpr auto magnitude_mask = Format::sign_bit - 1;

  Shorts highest[2] = {};
  Shorts lowest[2] = {};
  for (std::size_t i = 0; i < count; i += 2 * step) {
    for (std::size_t k = 0; k < 2; ++k) {
      const Bits magnitude = load<Bits>(terms + i + k * step) & magnitude_mask;
      const auto high = same_bits<Shorts>(magnitude);
      // Less one, with the sign flipped: zero becomes the largest value, the rest are negative.
      const auto low = same_bits<Shorts>(magnitude + magnitude_mask);
      highest[k] = high > highest[k] ? high : highest[k];
      lowest[k] = low < lowest[k] ? low : lowest[k];
    }
  }
  const auto high = same_bits<Bits>(highest[0] > highest[1] ? highest[0] : highest[1]);
  const auto low =
      same_bits<Bits>(lowest[0] < lowest[1] ? lowest[0] : lowest[1]) ^ Format::sign_bit;
  typename Format::Bits most = 0;
  typename Format::Bits least = Format::sign_bit;
  for (std::size_t k = 0; k < step; ++k) {
    most = high[k] > most ? high[k] : most;
    least = low[k] < least ? low[k] : least;
  }
  return {static_cast<int>(least >> Format::fraction_bits),
          static_cast<int>(most >> Format::fraction_bits)};
}

bool rounds_to_nearest() {
  const volatile double tiny = 0x1p-60;
  return 1.0 + tiny == 1.0 - tiny;
}

/// Adding 1.5 * 2^(u + 52) rounds a value to a multiple of 2^u and leaves that multiple in the low
/// bits of the result, where it is summed as an integer. The remainder goes to the next slice.
template <int Count, class T>
void slice(const T* terms, std::size_t count, int unit_exponent, Slices& slices) {
  using Format = FloatFormat<double>;
  std::uint64_t magic_bits[Count];
  Doubles magic[Count];
  Words total[Count] = {};
  for (int k = 0; k < Count; ++k) {
    const int exponent = unit_exponent + k * Slices::stride - Format::unit_exponent;
    magic_bits[k] =
        static_cast<std::uint64_t>(exponent) << Format::fraction_bits | Format::hidden_bit / 2;
    magic[k] = same_bits<Doubles>(Words{} + magic_bits[k]);
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; i += lanes) {
    auto rest = load_widened<Doubles, T>(terms + i, EachLane{});
    for (int k = Count - 1; k >= 0; --k) {
      const Doubles rounded = rest + magic[k];
      total[k] += same_bits<Words>(rounded);
      rest -= rounded - magic[k];
    }
  }
  static_assert(max_batch <= std::size_t{1} << (63 - Slices::stride));
  for (int k = 0; k < Count; ++k) {
    std::uint64_t sum = 0 - count * magic_bits[k];
    for (std::size_t lane = 0; lane < lanes; ++lane) sum += total[k][lane];
    slices.total[k] = static_cast<std::int64_t>(sum);
  }
}

template <class T, int... Index>
void slice(const T* terms, std::size_t count, int unit_exponent, Slices& slices,
           std::integer_sequence<int, Index...> /*counts*/) {
  ((slices.count == Index + 1 ? slice<Index + 1>(terms, count, unit_exponent, slices) : void()),
   ...);
}

/// The pairs (low, high) of the even lanes, or of the odd ones.
template <std::size_t Odd, std::size_t... Lane>
Words interleave(Words low, Words high, std::index_sequence<Lane...> /*lanes*/) {
  return Words{(Lane % 2 == 0 ? low : high)[Lane / 2 * 2 + Odd]...};
}

/// Integers only, so it holds for any data, rounding mode and flush-to-zero setting. Unless `Tiny`,
/// no nonzero term belongs in a sign's lowest bin, and zeros are free to spoil that bin.
template <bool Tiny, class T>
void bin(const T* terms, std::size_t count, Bins& bins) {
  using Format = FloatFormat<T>;
  using Bits = typename Format::Bits;
  constexpr std::size_t group = batch_granule;
  static_assert(Format::precision + 31 - Bins::split <= Bins::split,
                "The high sums must not wrap.");
  // A group is cut while the one before it is added, which keeps all of the core's ports busy.
  alignas(64) Pair pairs[2][2][group / 2];
  alignas(64) std::uint64_t addresses[2][group];
  const auto first_bin = reinterpret_cast<std::uintptr_t>(bins.pair);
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
      const Words address = (exponent >> 5) * sizeof(Pair) + first_bin;
      __builtin_memcpy(&addresses[first / group % 2][i], &address, sizeof address);
      const Words shift = exponent & 31;
      const Words low = mantissa << shift;
      const Words high = mantissa >> (Bins::split - shift);
      const Words even = interleave<0>(low, high, EachLane{});
      const Words odd = interleave<1>(low, high, EachLane{});
      __builtin_memcpy(&pairs[first / group % 2][0][i / 2], &even, sizeof even);
      __builtin_memcpy(&pairs[first / group % 2][1][i / 2], &odd, sizeof odd);
    }
  };

  std::uint64_t* const lowest[] = {bins.pair[0], bins.pair[(Format::special_exponent + 1) / 32]};
  const Pair saved[] = {load<Pair>(lowest[0]), load<Pair>(lowest[1])};
  cut(0);
  for (std::size_t first = 0; first < count; first += group) {
    if (first + group < count) cut(first + group);
    const auto& own = pairs[first / group % 2];
#pragma GCC unroll 32
    for (std::size_t k = 0; k < group; ++k) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): vector code found it, in a third of the steps.
      auto* const total = reinterpret_cast<std::uint64_t*>(addresses[first / group % 2][k]);
      const Pair sum = load<Pair>(total) + own[k % 2][k / 2];
      __builtin_memcpy(total, &sum, sizeof sum);
    }
  }
  for (std::size_t sign = 0; !Tiny && sign < 2; ++sign)
    __builtin_memcpy(lowest[sign], &saved[sign], sizeof(Pair));
}

template <class T>
BatchOutcome sum_batch(const T* terms, std::size_t count, Slices& slices, Bins& bins) {
  using Format = FloatFormat<T>;
  using Wide = FloatFormat<double>;
  const auto [lowest, highest] = find_exponents(terms, count);
  if (highest == int{Format::special_exponent}) return BatchOutcome::special;
  if (lowest > highest) {
    slices.count = 0;
    return BatchOutcome::sliced;
  }

  // The top slice holds one bit fewer than the others.
  slices.count = (highest - lowest + Format::precision) / Slices::stride + 1;
  slices.position = static_cast<unsigned>(lowest);
  const int unit_exponent = lowest + Format::unit_exponent;
  // With no subnormal term or remainder, flush-to-zero changes nothing.
  const bool has_room =
      lowest > 0 && unit_exponent >= Wide::unit_exponent + Wide::precision &&
      unit_exponent + slices.count * Slices::stride < std::numeric_limits<double>::max_exponent - 1;
  if (slices.count <= Slices::max_count && has_room && rounds_to_nearest()) {
    slice(terms, count, unit_exponent, slices,
          std::make_integer_sequence<int, Slices::max_count>{});
    return BatchOutcome::sliced;
  }
  (lowest < 32 ? bin<true, T> : bin<false, T>)(terms, count, bins);
  return BatchOutcome::binned;
}

}  // namespace

const Variant REDUCEX_IMPL_VARIANT = {REDUCEX_IMPL_VARIANT_NAME, sum_batch<float>,
                                      sum_batch<double>};

}  // namespace ReduceX::Impl::Host
