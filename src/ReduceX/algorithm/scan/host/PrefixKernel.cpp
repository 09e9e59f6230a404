// A batch's prefixes. Each value is cut at one place, 2^unit, so high that the upper parts add up
// with no rounding. The lower parts do too if the batch is narrow, and otherwise err by less than a
// known margin. CMake compiles this file once for each instruction set.

#include <ReduceX/backend/host/BatchKernel.hpp>
#include <ReduceX/backend/host/vector/Slicing.hpp>

namespace ReduceX::Impl::Host {
namespace {

constexpr int batch_bits = 9;
static_assert(max_batch <= 1 << batch_bits);
/// The lower parts' sums are below 2^(unit + batch_bits), so they keep so many bits below it.
constexpr int lower_bits = Binary64::precision - batch_bits;

/// Each lane's sum with all lower lanes.
template <std::size_t Distance = 1, std::size_t... Lane>
Doubles running_sums(Doubles values, std::index_sequence<Lane...> each) {
  if constexpr (Distance == lanes) {
    return values;
  } else {
    return running_sums<2 * Distance>(
        values + pick<(lanes + Lane - Distance)...>(Doubles{}, values), each);
  }
}

/// The sums through each of `values`, after `before`, which then moves on past them.
template <std::size_t... Lane>
Doubles advance(Doubles& before, Doubles values, std::index_sequence<Lane...> each) {
  const Doubles own = running_sums(values, each), sums = before + own;
  before += pick<(Lane * 0 + lanes - 1)...>(own, own);
  return sums;
}

template <class T>
using Narrow = typename VectorOf<T, lanes * sizeof(T)>::type;

/// high + low, rounded once. On the way to a float it is rounded to odd, which hides no tie.
template <class T>
Narrow<T> round_to(Doubles high, Doubles low) {
  const Doubles sum = high + low;
  if constexpr (std::is_same_v<T, double>) {
    return sum;
  } else {
    const Doubles added = sum - high, lost = (high - (sum - added)) + (low - added);
    const auto bits = same_bits<Words>(sum);
    const Words odd = (bits - ((bits ^ same_bits<Words>(lost)) >> 63)) | 1;
    return __builtin_convertvector(lost != 0 ? same_bits<Doubles>(odd) : sum, Narrow<T>);
  }
}

template <bool IsExact, class T>
PrefixOutcome scan_parts(const T* terms, std::size_t count, double magic, Start& sum, T* prefixes) {
  using Bits = Narrow<typename FloatFormat<T>::Bits>;
  // 2^(unit - 35) or more: a prefix takes about 2^9 additions, each within 2^(unit - 45).
  const double margin = magic * 0x1p-87, start = (sum.high + magic) - magic;
  Doubles high = Doubles{} + start, low = Doubles{} + ((sum.high - start) + sum.low);
  Bits doubts{};
  for (std::size_t i = 0; i < count; i += lanes) {
    const auto values = load_widened<Doubles, T>(terms + i, EachLane{});
    const Doubles upper = (values + magic) - magic;
    const Doubles highs = advance(high, upper, EachLane{}),
                  lows = advance(low, values - upper, EachLane{});
    auto rounded = same_bits<Bits>(round_to<T>(highs, IsExact ? lows : lows - margin));
    if constexpr (!IsExact) {
      const auto unproven =
          same_bits<Bits>(rounded != same_bits<Bits>(round_to<T>(highs, lows + margin)));
      rounded |= unproven, doubts |= unproven;
    }
    __builtin_memcpy(prefixes + i, &rounded, sizeof rounded);
  }
  sum.high = high[0], sum.low = low[0];
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (doubts[lane] != 0) return PrefixOutcome::partial;
  }
  return IsExact ? PrefixOutcome::exact : PrefixOutcome::proven;
}

}  // namespace

template <InstructionSet Set, class T>
PrefixOutcome scan_in_vectors(const T* terms, std::size_t count, Start& sum, T* prefixes) {
  using Format = FloatFormat<T>;
  const auto [lowest, highest] = find_exponents(terms, count);
  const int top =
      larger(sum.top, larger(highest, 1) + Format::unit_exponent + Format::precision + batch_bits);
  const int unit = larger(top + 2 - Binary64::precision, Binary64::unit_exponent + 1 + lower_bits);
  if (highest == int{Format::special_exponent} ||
      top + 3 >= std::numeric_limits<double>::max_exponent)
    return PrefixOutcome::refused;

  const auto magic = same_bits<double>(
      Binary64::one_and_a_half(static_cast<unsigned>(unit - Binary64::unit_exponent)));
  const bool is_exact = sum.bottom >= unit - lower_bits &&
                        larger(lowest, 1) + Format::unit_exponent >= unit - lower_bits;
  return is_exact ? scan_parts<true>(terms, count, magic, sum, prefixes)
                  : scan_parts<false>(terms, count, magic, sum, prefixes);
}

REDUCEX_IMPL_COMPILE(scan_in_vectors, float);
REDUCEX_IMPL_COMPILE(scan_in_vectors, double);

}  // namespace ReduceX::Impl::Host
