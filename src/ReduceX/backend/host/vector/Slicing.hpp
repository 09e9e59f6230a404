#pragma once

#include <ReduceX/backend/host/BatchKernel.hpp>
#include <ReduceX/backend/host/vector/Simd.hpp>
#include <ReduceX/number/FloatFormat.hpp>  // Only for its constants.

namespace ReduceX::Impl::Host {
namespace {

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

inline bool rounds_to_nearest() {
  const volatile double tiny = 0x1p-60;
  return 1.0 + tiny == 1.0 - tiny;
}

/// How many slices hold values of so many bits. The top slice holds one bit fewer than the others.
constexpr int slices_for(int bits) { return bits / Slices::stride + 1; }

/// Whether these slices lie among the normal doubles, where flush-to-zero changes nothing.
constexpr bool has_room(int unit_exponent, int slices) {
  return unit_exponent >= Binary64::unit_exponent + Binary64::precision &&
         unit_exponent + slices * Slices::stride < std::numeric_limits<double>::max_exponent - 1;
}

/// Adding 1.5 * 2^(u + 52) rounds a value to a multiple of 2^u and leaves that multiple in the low
/// bits of the result, where it is summed as an integer. The remainder goes to the next slice.
template <int Count>
class Slicer {
 public:
  explicit Slicer(int unit_exponent) {
    for (int k = 0; k < Count; ++k) {
      const auto field =
          static_cast<unsigned>(unit_exponent + k * Slices::stride - Binary64::unit_exponent);
      m_magic[k] = same_bits<Doubles>(Words{} + Binary64::one_and_a_half(field));
    }
  }

  /// Adds values that slices `Low` to `High` - 1 hold.
  template <int Low = 0, int High = Count>
  void add(Doubles rest) {
    for (int k = High - 1; k >= Low; --k) {
      const Doubles rounded = rest + m_magic[k];
      m_total[k] += same_bits<Words>(rounded);
      rest -= rounded - m_magic[k];
    }
  }

  /// The sum of slice k, to which `count` values were added.
  std::int64_t total(int k, std::size_t count) const {
    static_assert(2 * max_batch <= std::size_t{1} << (63 - Slices::stride));
    std::uint64_t sum = 0 - count * same_bits<Words>(m_magic[k])[0];
    for (std::size_t lane = 0; lane < lanes; ++lane) sum += m_total[k][lane];
    return static_cast<std::int64_t>(sum);
  }

 private:
  Doubles m_magic[Count];
  Words m_total[Count] = {};
};

/// Calls `use` with `count`, which is from 1 to `Most`, as a constant.
template <int Most, class Use>
void with_constant(int count, const Use& use) {
  if (count == Most) {
    use(std::integral_constant<int, Most>{});
  } else if constexpr (Most > 1) {
    with_constant<Most - 1>(count, use);
  }
}

}  // namespace
}  // namespace ReduceX::Impl::Host
