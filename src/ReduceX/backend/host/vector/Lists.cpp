// Peels slices off a list of terms, from the top: ExtractVector of Rump, Ogita and Oishi, "Accurate
// floating-point summation", 2008. CMake compiles this file once for each instruction set.

#include <ReduceX/backend/host/BatchKernel.hpp>
#include <ReduceX/backend/host/vector/Simd.hpp>
#include <ReduceX/number/HostForm.hpp>

namespace ReduceX::Impl::Host {

namespace {

Doubles larger(Doubles a, Doubles b) { return a > b ? a : b; }
Doubles plus(Doubles a, Doubles b) { return a + b; }

/// Gives every lane the join of all.
template <Doubles (*Join)(Doubles, Doubles), std::size_t Distance = 1, std::size_t... Lane>
Doubles across(Doubles values, std::index_sequence<Lane...> each) {
  if constexpr (Distance == lanes) {
    return values;
  } else {
    return across<Join, 2 * Distance>(Join(values, pick<(Lane ^ Distance)...>(values, values)),
                                      each);
  }
}

double total(Doubles values) { return across<plus>(values, EachLane{})[0]; }

/// Calls `visit(i, vector)`. What lies past the end is read, and replaced by zeros.
template <class Read, class Visit>
REDUCEX_IMPL_FORCEINLINE void for_each_vector(const double* from, std::size_t count,
                                              const Read& read, const Visit& visit) {
  static constexpr std::int64_t masks[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
  std::size_t i = 0;
#pragma GCC unroll 2
  for (; i + lanes <= count; i += lanes) visit(i, read(from + i));
  if (i < count)
    visit(i, same_bits<Doubles>(same_bits<Words>(read(from + i)) &
                                load<Words>(masks + 8 - (count - i))));
}

/// A vector load of what was just stored in pieces waits until all earlier work is done.
template <std::size_t... Lane>
Doubles load_each(const double* from, std::index_sequence<Lane...> /*lanes*/) {
  using Bits [[gnu::may_alias]] = const volatile double;
  return Doubles{static_cast<Bits*>(from)[Lane]...};
}

/// Replaces each pair of factors by their rounded product and its error. Both are NaN if it is
/// tiny.
template <std::size_t... Lane>
Doubles multiply_pairs(Doubles a, std::index_sequence<Lane...> /*lanes*/) {
  const Doubles b = pick<(Lane ^ 1)...>(a, a), rounded = a * b;
  const Doubles pieces = pick<(Lane + Lane % 2 * lanes)...>(rounded, fused_subtract(a, b, rounded));
  return same_bits<Doubles>(same_bits<Words>(pieces) | same_bits<Words>(is_tiny_product(a, b)));
}

/// What is left of a list, as doubles.
///
/// Let there be fewer than 2^h, h >= 2, each below 2^(e + 1). The cuts are those of
/// collective/Slices.hpp, so the slices add up exactly. A special value or an overflow leaves a
/// NaN.
template <class Fixed>
class Peeler {
 public:
  REDUCEX_IMPL_FORCEINLINE Peeler(const typename Fixed::Term* terms, std::size_t count,
                                  double* room)
      : m_count(count * (has_error ? 2 : 1)),
        m_headroom(static_cast<double>(std::int64_t{1} << bit_width(m_count | 2))),
        m_room(room) {
    m_from = std::is_same_v<Fixed, FixedFormat<double>> ? reinterpret_cast<const double*>(terms)
                                                        : widen(terms, count);
    if (m_count > short_list) {
      for_each([&](std::size_t /*i*/, Doubles x) { m_most = larger(m_most, magnitude(x)); });
    } else {
      for_each_vector(
          m_from, m_count, [](const double* at) { return load_each(at, EachLane{}); },
          [&](std::size_t i, Doubles x) { leave(i, x); });
      m_from = m_room;
    }
    m_most = across<larger>(m_most, EachLane{});
  }

  bool is_long() const { return m_count > 2 * short_list; }
  /// After so many, adding each term to words would have been as fast.
  unsigned rounds() const { return max_slices / (is_long() ? 2 : 4); }

  /// Whether the rounds, of about 90 bits each, may well not reach the smallest number. They skip
  /// gaps, so they do where there is one for each two numbers that cancel.
  REDUCEX_IMPL_FORCEINLINE bool is_deep() const {
    if (m_count <= 2 * rounds()) return false;
    const Doubles floor = m_most * (is_long() ? 0x1p-720 : 0x1p-360);
    Doubles below{};
    for_each([&](std::size_t /*i*/, Doubles x) {
      below += magnitude(x) < floor ? magnitude(x) : Doubles{};
    });
    return total(below) != 0;
  }

  /// One slice, and the rounded sum of the rest. That takes fewer than 2^h additions, each of which
  /// errs by at most 2^-53 * 2^h * 2^(e + h - 53).
  REDUCEX_IMPL_FORCEINLINE Estimate<> glance() const {
    const Doubles upper = first_cut();
    Doubles high{}, low{};
    for_each([&](std::size_t /*i*/, Doubles x) {
      const Doubles first = (upper + x) - upper;
      high += first, low += x - first;
    });
    return {total(high), total(low), upper[0] * (0x1p-106 * m_headroom * m_headroom) + 0x1p-1022};
  }

  /// Takes two slices off each number, below the largest, and so skips gaps. Returns their exact
  /// sums, and a bound on the rest as `lost`.
  REDUCEX_IMPL_FORCEINLINE Estimate<> peel() {
    const Doubles upper = first_cut(), lower = upper * (0x1p-53 * m_headroom);
    Doubles high{}, low{};
    m_most = Doubles{};
    for_each([&](std::size_t i, Doubles x) {
      const Doubles first = (upper + x) - upper, rest = x - first, second = (lower + rest) - lower;
      high += first, low += second, leave(i, rest - second);
    });
    m_most = across<larger>(m_most, EachLane{}), m_from = m_room;
    return {total(high), total(low), m_most[0] * m_headroom};
  }

 private:
  static constexpr bool has_error = std::is_same_v<Fixed, FixedFormat<double, 2>>;
  static constexpr std::size_t short_list = 24;

  REDUCEX_IMPL_FORCEINLINE const double* widen(const typename Fixed::Term* terms,
                                               std::size_t count) {
    double* const room = m_room;
    for (std::size_t k = 0; k < count; k += has_error ? lanes / 2 : 1) {
      if constexpr (has_error) {
        const Doubles pieces = multiply_pairs(load<Doubles>(terms + k), EachLane{});
        __builtin_memcpy(room + 2 * k, &pieces, sizeof pieces);
      } else if constexpr (Fixed::of_products) {
        room[k] = double{load<float>(&terms[k].a)} * load<float>(&terms[k].b);
      } else {
        room[k] = load<typename Fixed::Value>(terms + k);
      }
    }
    return room;
  }

  template <class Visit>
  REDUCEX_IMPL_FORCEINLINE void for_each(const Visit& visit) const {
    for_each_vector(m_from, m_count, load<Doubles>, visit);
  }
  REDUCEX_IMPL_FORCEINLINE void leave(std::size_t i, Doubles rest) {
    m_most = larger(m_most, magnitude(rest));
    __builtin_memcpy(m_room + i, &rest, sizeof rest);
  }
  REDUCEX_IMPL_FORCEINLINE Doubles first_cut() const {
    const Words power =
        same_bits<Words>(larger(m_most, Doubles{} + 0x1p-1022)) & Binary64::infinity;
    return same_bits<Doubles>(power) * (1.5 * m_headroom);
  }

  std::size_t m_count;
  double m_headroom;  ///< 2^h
  double* m_room;
  const double* m_from;
  Doubles m_most{};
};

}  // namespace

template <InstructionSet Set, class Fixed>
bool try_round_list(const typename Fixed::Term* terms, unsigned count,
                    typename Fixed::Scalar& result) {
  alignas(64) double room[HostForm::long_list];
  Peeler<Fixed> list(terms, count, room);
  // A glance cannot tell an exact tie, and those are common among few terms.
  if (list.is_long() && try_round(list.glance(), result)) return true;
  Estimate<> part = list.peel();
  if (try_round(part, result)) return true;
  if (part.sum == 0 && list.is_deep()) return false;
  Refinement<> sum{};
  sum.add(part);
  for (unsigned round = 1; round < list.rounds() && part.lost != 0; ++round) {
    part = list.peel();
    if (sum.add_and_round(part, result)) return true;
  }
  return false;
}

template <InstructionSet Set, class Fixed>
int condense_list(const typename Fixed::Term* terms, unsigned count, double* slices) {
  alignas(64) double room[HostForm::long_list];
  Peeler<Fixed> list(terms, count, room);
  int written = 0;
  for (unsigned round = 0; round < list.rounds(); ++round) {
    const auto [high, low, rest] = list.peel();
    if (!__builtin_isfinite(high + low)) break;
    slices[written++] = high, slices[written++] = low;
    if (rest == 0) return written;
  }
  return -1;
}

REDUCEX_IMPL_FOR_FORMATS(REDUCEX_IMPL_COMPILE, try_round_list);
REDUCEX_IMPL_FOR_FORMATS(REDUCEX_IMPL_COMPILE, condense_list);

}  // namespace ReduceX::Impl::Host
