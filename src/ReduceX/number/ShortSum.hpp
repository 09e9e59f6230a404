#pragma once

#include <ReduceX/number/FewDoubles.hpp>
#include <ReduceX/number/FixedFormat.hpp>
#include <ReduceX/number/Nearest.hpp>
#include <cmath>

namespace ReduceX::Impl {

/// Plus or minus magnitude * 2^position.
struct Piece {
  bool negative;
  std::uint64_t magnitude;
  unsigned position;
};

/// An exact sum of terms of like size, short enough for registers. It may refuse any term, and
/// its owner then puts that in wide words. All-zero bytes are a valid zero.
///
/// A GPU keeps it as FewDoubles. A host's rounding mode can change at any time, so a host keeps a
/// window: for each 53 bits of a term, a 128-bit integer whose unit an early term has chosen.
/// Either side can read the other's form, since sums are copied between them, and adds only to its
/// own.
template <class Fixed>
class ShortSum {
  using Format = typename Fixed::Format;
  using Bits = typename Format::Bits;
  using Term = typename Fixed::Term;
  static constexpr int limbs = Decoded<Fixed>::width > 64 ? 2 : 1;

 public:
  static constexpr int levels = Decoded<Fixed>::width > 32 ? 3 : 2;

  REDUCEX_IMPL_FORCEINLINE void clear() {
    pair().bits = {};
    for (std::uint64_t& word : m_upper) word = 0;
    m_top = 0;
  }
  REDUCEX_IMPL_FORCEINLINE bool is_empty() const {
    return (cell(0) | cell(1) | cell(2) | cell(3)) == 0;
  }
  REDUCEX_IMPL_FORCEINLINE bool has_window() const { return m_top != 0; }

  /// These two are only for a sum without a window.
  REDUCEX_IMPL_FORCEINLINE FewDoubles<levels> doubles() const {
    FewDoubles<levels> sum;
    for (int k = 0; k < levels; ++k) sum.level[k].value = bit_cast<double>(cell(k));
    return sum;
  }
  REDUCEX_IMPL_FORCEINLINE void assign(const FewDoubles<levels>& sum) {
    pair().bits = pair_of(sum.level[0].bits(), sum.level[1].bits());
    if constexpr (levels == 3) m_upper[0] = sum.level[2].bits();
  }

  /// A GPU's way. Returns false if it refuses the term. Otherwise it calls `lose(bits)` for each
  /// double that the levels could not hold; in a sum of doubles, that may be any term itself.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Lose>
  REDUCEX_IMPL_FORCEINLINE bool add_to_doubles(Term term, const Lose& lose) {
    if (has_window()) return false;
    if constexpr (std::is_same_v<Term, std::uint64_t>) {
      add_double<0>(to_double(term), lose);
    } else if constexpr (std::is_same_v<Term, std::uint32_t>) {
      if (REDUCEX_IMPL_UNLIKELY(!widens(term))) return false;
      add_double<0>(to_double(term), lose);
    } else if constexpr (limbs == 1) {
      if (REDUCEX_IMPL_UNLIKELY(!widens(term.a) || !widens(term.b))) return false;
      add_double<0>(to_double(term.a) * to_double(term.b), lose);
    } else {
      const Strict a = to_double(term.a), b = to_double(term.b), product = a * b;
      // The error of a product near the bottom of the range may itself be rounded, or flushed.
      constexpr unsigned least = 2 * Strict::never_flushed;
      if (REDUCEX_IMPL_UNLIKELY(Format::exponent(product.bits()) - least >=
                                Format::special_exponent - least))
        return is_zero(term);
      add_double<0>(product, lose);
      add_double<1>(Strict::of(std::fma(a.value, b.value, -product.value)), lose);
    }
    return true;
  }

  /// A host's way. Returns false if the term lies outside the window, or there is none.
  REDUCEX_IMPL_FORCEINLINE bool add_to_window([[maybe_unused]] Term term) {
#if REDUCEX_IMPL_HAS_INT128
    // Zeros, subnormals and special terms lie in no window.
    const unsigned shift = exponent_of(term) + span - m_top;
    if (REDUCEX_IMPL_UNLIKELY(shift >= span || is_full(cell(1)) ||
                              (limbs == 2 && is_full(cell(3)))))
      return false;
    std::uint64_t piece[2];
    const auto scale = static_cast<std::int64_t>((sign_of(term) | 1) << shift);
    split(term, piece);
    pair().bits += scaled(piece[0], scale);
    if constexpr (limbs == 2) {
      const Pair upper = pair_of(cell(2), cell(3)) + scaled(piece[1], scale);
      m_upper[0] = half(upper, 0), m_upper[1] = half(upper, 1);
    }
    return true;
#else
    return false;
#endif
  }

  /// For a term that `add_to_window` has refused. It takes a zero; or it gives an empty sum a
  /// window around the term, and adds that.
  REDUCEX_IMPL_FORCEINLINE bool start_window([[maybe_unused]] Term term) {
#if REDUCEX_IMPL_HAS_INT128
    if (has_window() || exponent_of(term) - 1 >= highest || !is_empty()) return is_zero(term);
    const unsigned top = exponent_of(term) + headroom;
    m_top = static_cast<std::uint16_t>(top <= span ? span + 1 : top > highest ? highest + 1 : top);
    return add_to_window(term);
#else
    return false;
#endif
  }

  /// Makes a window refuse every term.
  REDUCEX_IMPL_FORCEINLINE void close() {
    m_top = static_cast<std::uint16_t>(m_top | (has_window() ? closed : 0));
  }
  REDUCEX_IMPL_FORCEINLINE bool is_closed() const { return (m_top & closed) != 0; }

  /// Calls `visit(piece)` for Pieces that add up to the sum.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Visit>
  REDUCEX_IMPL_FORCEINLINE void for_each_piece(const Visit& visit) const {
    // One call of `visit`, and no index that the compiler cannot see.
    std::uint64_t rest[] = {cell(0), cell(1), cell(2), cell(3)};
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; (rest[0] | rest[1] | rest[2] | rest[3]) != 0; ++k) {
      const std::uint64_t own = rest[0];
      rest[0] = rest[1], rest[1] = rest[2], rest[2] = rest[3], rest[3] = 0;
      const bool negative = k % 2 == 1 && own >> 63 != 0;
      const Piece piece = !has_window() ? piece_of(own)
                                        : Piece{negative, negative ? 0 - own : own,
                                                m_top % closed - span + k / 2 * 53 + k % 2 * 64};
      if (piece.magnitude != 0) visit(piece);
    }
  }

  /// A finite double that is a whole number of this format's units.
  REDUCEX_IMPL_FORCEINLINE static Piece piece_of(std::uint64_t bits) {
    using Wide = FloatFormat<double>;
    const int position =
        static_cast<int>(Wide::position(bits)) + Wide::unit_exponent - Fixed::unit_exponent;
    const int below = position < 0 && !Wide::is_zero(bits) ? -position : 0;
    return {Wide::negative(bits), Wide::mantissa(bits) >> below,
            static_cast<unsigned>(position < 0 ? 0 : position)};
  }

  /// The nearest value, ties to even.
  REDUCEX_IMPL_FORCEINLINE bool try_round([[maybe_unused]] typename Fixed::Scalar& result) const {
#if REDUCEX_IMPL_DEVICE_PASS
    return !has_window() && doubles().try_round(result);
#elif REDUCEX_IMPL_HAS_INT128
    if (!has_window()) return is_empty() && (result = 0, true);
    Pair sum = pair().bits;
    int position = static_cast<int>(m_top % closed - span);
    if constexpr (limbs == 2) {
      // The lower limb's low bits need only be sticky, unless the rest has cancelled.
      const bool sticky = cell(0) << (64 - 53) != 0;
      sum = pair_of(cell(2), cell(3)) + static_cast<Pair>(static_cast<Signed>(sum) >> 53);
      if (sticky && (sum + (Pair{1} << 56)) >> 57 == 0) return false;
      sum |= sticky ? 1 : 0;
      position += 53;
    }
    const auto flip = static_cast<Pair>(static_cast<Signed>(sum) >> 127);
    sum = (sum ^ flip) - flip;
    if (sum == 0) return result = 0, true;
    const auto high = static_cast<std::uint64_t>(sum >> 64);
    const int spare =
        high != 0 ? 64 - bit_width(high) : 128 - bit_width(static_cast<std::uint64_t>(sum));
    sum <<= spare;
    const std::uint64_t leading =
        static_cast<std::uint64_t>(sum >> 64) | (static_cast<std::uint64_t>(sum) != 0 ? 1 : 0);
    result = bit_cast<typename Fixed::Scalar>(
        (static_cast<Bits>(flip) & Format::sign_bit) |
        nearest<typename Fixed::Scalar>(leading, position + 64 - spare + Fixed::unit_exponent));
    return true;
#else
    return false;
#endif
  }

 private:
  static constexpr unsigned span = 63;      ///< The binades of a window.
  static constexpr unsigned headroom = 27;  ///< Those from its first term's up.
  static constexpr unsigned highest = (Fixed::of_products ? 2 : 1) * (Format::special_exponent - 1);
  static constexpr unsigned closed = 1U << 15;

#ifdef __SYCL_DEVICE_ONLY__
  struct Pair {
    std::uint64_t low, high;
  };
  static Pair pair_of(std::uint64_t low, std::uint64_t high) { return {low, high}; }
  static std::uint64_t half(Pair pair, int k) { return k == 0 ? pair.low : pair.high; }
#else
  __extension__ typedef unsigned __int128 Pair __attribute__((aligned(8)));  // NOLINT(*-use-using)
  __extension__ using Signed = __int128;
  REDUCEX_IMPL_FORCEINLINE static Pair pair_of(std::uint64_t low, std::uint64_t high) {
    return Pair{high} << 64 | low;
  }
  REDUCEX_IMPL_FORCEINLINE static std::uint64_t half(Pair pair, int k) {
    return static_cast<std::uint64_t>(pair >> 64 * k);
  }
#endif

  REDUCEX_IMPL_FORCEINLINE static Strict to_double(Bits bits) {
    return Strict::of(bit_cast<typename Fixed::Scalar>(bits));
  }
  REDUCEX_IMPL_FORCEINLINE static bool is_zero(Term term) {
    return Decoded<Fixed>::is_zero(term) && !Decoded<Fixed>::is_special(term);
  }
  /// Whether a float is finite, and no subnormal, which a conversion might flush.
  REDUCEX_IMPL_FORCEINLINE static bool widens(Bits bits) {
    return Format::exponent(bits) - 1 < Format::special_exponent - 1 || Format::is_zero(bits);
  }

  /// From level `First`. All that is seldom needed, the last level too, waits behind one branch.
  REDUCEX_IMPL_ANY_VISITOR
  template <int First, class Lose>
  REDUCEX_IMPL_FORCEINLINE void add_double(Strict term, const Lose& lose) {
    auto sum = doubles();
    Strict lost = term;
    for (int k = First; k + 2 < levels; ++k) lost = two_sum(sum.level[k], lost);
    auto quick = sum;
    if (!REDUCEX_IMPL_UNLIKELY(!add_exactly(quick.level[levels - 2], lost))) {
      pair().bits = pair_of(quick.level[0].bits(), quick.level[1].bits());
      return;
    }
    lost = two_sum(sum.level[levels - 1], two_sum(sum.level[levels - 2], lost));
    const bool overflows = FloatFormat<double>::is_special(lost.bits());
    if (!overflows) assign(sum);
    if (!lost.is_zero()) lose(overflows ? term.bits() : lost.bits());
  }

  /// The two limbs' halves, or the doubles.
  REDUCEX_IMPL_FORCEINLINE std::uint64_t cell(int k) const {
    if (k < 2) return half(pair().bits, k);
    return k - 2 < levels + limbs - 3 ? m_upper[(k - 2) % limbs] : 0;
  }

#if REDUCEX_IMPL_HAS_INT128
  /// A term adds less than 2^116 to a limb, which this leaves room for.
  REDUCEX_IMPL_FORCEINLINE static bool is_full(std::uint64_t high) {
    return static_cast<std::int64_t>(high + (std::uint64_t{1} << 62)) < 0;
  }

  REDUCEX_IMPL_FORCEINLINE static Pair scaled(std::uint64_t piece, std::int64_t scale) {
    auto factor = static_cast<std::int64_t>(piece);
    asm("" : "+r"(factor));  // GCC takes three multiplications if it knows that this is positive.
    return static_cast<Pair>(Signed{factor} * scale);
  }

  REDUCEX_IMPL_FORCEINLINE static unsigned exponent_of(Bits term) {
    return static_cast<unsigned>(static_cast<Bits>(term << 1) >> Format::precision);
  }
  REDUCEX_IMPL_FORCEINLINE static unsigned exponent_of(Factors<Bits> term) {
    const unsigned a = exponent_of(term.a), b = exponent_of(term.b);
    return a - 1 < Format::special_exponent - 1 && b - 1 < Format::special_exponent - 1 ? a + b : 0;
  }

  /// All ones if the term is negative.
  REDUCEX_IMPL_FORCEINLINE static std::uint64_t sign_of(Bits term) {
    return 0 - std::uint64_t{Format::negative(term)};
  }
  REDUCEX_IMPL_FORCEINLINE static std::uint64_t sign_of(Factors<Bits> term) {
    return sign_of(term.a ^ term.b);
  }

  /// A normal term's mantissa, in pieces of 53 bits.
  REDUCEX_IMPL_FORCEINLINE static void split(Bits term, std::uint64_t (&piece)[2]) {
    piece[0] = (term & Format::fraction_mask) | Format::hidden_bit;
  }
  REDUCEX_IMPL_FORCEINLINE static void split(Factors<Bits> term, std::uint64_t (&piece)[2]) {
    std::uint64_t a[2], b[2];
    split(term.a, a), split(term.b, b);
    const Pair product = Pair{a[0]} * b[0];
    piece[0] = half(product, 0) << (64 - 53) >> (64 - 53);
    piece[1] = half(product >> 53, 0);
  }
#endif

  struct __attribute__((packed, aligned(8))) PackedPair {
    Pair bits;
  };

  // nvcc keeps a member of a larger object in registers through a loop only if it is the first.
  // Its device code takes a 128-bit integer to be aligned to 16 bytes, whatever `alignof` says,
  // unless that is packed; and when it copies an object, even then. So there this object has none.
#ifdef __CUDA_ARCH__
  REDUCEX_IMPL_FORCEINLINE PackedPair& pair() { return *reinterpret_cast<PackedPair*>(this); }
  REDUCEX_IMPL_FORCEINLINE const PackedPair& pair() const {
    return *reinterpret_cast<const PackedPair*>(this);
  }
  alignas(8) unsigned char m_pair[sizeof(Pair)] = {};
#else
  REDUCEX_IMPL_FORCEINLINE PackedPair& pair() { return m_pair; }
  REDUCEX_IMPL_FORCEINLINE const PackedPair& pair() const { return m_pair; }
  PackedPair m_pair = {};
#endif
  std::uint64_t m_upper[limbs] = {};
  /// The position above the window's highest, or 0 if the cells are doubles.
  std::uint16_t m_top = 0;
};

}  // namespace ReduceX::Impl
