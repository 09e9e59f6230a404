#pragma once

#include <ReduceX/algorithm/scatter/Faults.hpp>
#include <ReduceX/number/ThreadSum.hpp>

namespace ReduceX::Impl {

/// Who else may be adding to a cell.
enum class Sharing { nobody, team, everybody };

/// Exact sums as integers: the pool's wide cells, the compact form and exact bins. Each is a row of
/// digits in 64-bit words, and then a word of flags. A term makes no carry unless it wraps a word.
/// Just one thread sees each wrap, in the value that its atomic returns, and that thread carries.
template <class T>
struct DigitCells {
  using Fixed = FixedFormat<T>;
  using Format = FloatFormat<T>;
  using Bits = typename Format::Bits;

  static constexpr std::uint64_t rounded_flag = 1 << special_kinds;  // After one for each Special.
  /// For the whole range, in whole 32-byte sectors.
  static constexpr unsigned whole_stride =
      ((Fixed::term_bits + digit_bits - 1) / digit_bits + 4) / 4 * 4;
  /// Compact.hpp has two digits of this width, and a word for their carries.
  static constexpr unsigned compact_stride = 4, compact_digit_bits = 48;

  std::uint64_t* words = nullptr;
  FaultNotes* faults = nullptr;
  unsigned stride = whole_stride;
  unsigned lowest = 0;  ///< The position of the first digit.

  KOKKOS_FORCEINLINE_FUNCTION unsigned width() const {
    return stride == compact_stride ? compact_digit_bits : unsigned{digit_bits};
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t* at(std::uint64_t sum) const {
    return words + sum * stride;
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t& flags(std::uint64_t sum) const {
    return at(sum)[stride - 1];
  }
  KOKKOS_FORCEINLINE_FUNCTION void raise(std::uint64_t sum, std::uint64_t flag) const {
    Kokkos::atomic_fetch_or(&flags(sum), flag);
  }

  // These two are only for the whole range.

  KOKKOS_FORCEINLINE_FUNCTION void add_term(std::uint64_t sum, Bits term, Sharing sharing) const {
    if (REDUCEX_IMPL_UNLIKELY(Format::is_special(term)))
      return raise(sum, std::uint64_t{1} << Format::special_kind(term));
    const Digits digits(Format::mantissa(term), Format::position(term));
    add_digits(sum, digits.first, Format::negative(term), {digits.low, digits.middle, digits.high},
               sharing);
  }

  KOKKOS_FUNCTION void add_piece(std::uint64_t sum, Piece piece, Sharing sharing) const {
    Digits digits(piece.magnitude, piece.position);
    REDUCEX_IMPL_NO_UNROLL
    for (; (digits.low | digits.middle | digits.high) != 0; ++digits.first) {
      add_digit(sum, digits.first, (piece.negative ? -1 : 1) * std::int64_t{digits.low}, sharing);
      digits.low = digits.middle, digits.middle = digits.high, digits.high = 0;
    }
  }

  /// Adds the words of a sum of this form, which nobody else is changing. It may be this very sum,
  /// as a carry goes only to a word that has been read.
  KOKKOS_FUNCTION void add_words(std::uint64_t sum, const std::uint64_t* from,
                                 Sharing sharing) const {
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned d = stride - 1; d-- != 0;)
      add_digit(sum, d, static_cast<std::int64_t>(from[d]), sharing);
    if (from[stride - 1] != 0) raise(sum, from[stride - 1]);
  }

  KOKKOS_FUNCTION void add_to(FixedPoint<Fixed>& total, std::uint64_t sum) const {
    for (unsigned d = 0; d + 1 < stride; ++d)
      total.add_scaled(static_cast<std::int64_t>(at(sum)[d]), lowest + d * width());
    total.add_specials(static_cast<unsigned>(flags(sum) & (rounded_flag - 1)));
  }

  KOKKOS_FUNCTION void clear(std::uint64_t sum) const {
    for (unsigned d = 0; d < stride; ++d) at(sum)[d] = 0;
  }

  /// Adds or subtracts neighbouring digits. All atomics are under way before an answer is needed.
  template <unsigned Count>
  KOKKOS_FORCEINLINE_FUNCTION void add_digits(std::uint64_t sum, unsigned first, bool negative,
                                              const std::uint64_t (&digits)[Count],
                                              Sharing sharing) const {
    Change changes[Count] = {};
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Count; ++k) {
      if (digits[k] != 0)
        changes[k] = add_word(at(sum) + first + k, negative ? 0 - digits[k] : digits[k], sharing);
    }
    unsigned wrapped = 0;
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Count; ++k) wrapped |= changes[k].wraps() ? 1U << k : 0;
    REDUCEX_IMPL_NO_UNROLL
    for (; REDUCEX_IMPL_UNLIKELY(wrapped != 0); wrapped >>= 1, ++first) {
      if ((wrapped & 1) != 0) add_digit(sum, first + 1, carry_of(negative), sharing);
    }
  }

 private:
  struct Change {
    std::uint64_t old, added;
    /// Whether the word has passed either end of a signed integer.
    KOKKOS_FORCEINLINE_FUNCTION bool wraps() const {
      return ((old ^ (old + added)) & (added ^ (old + added))) >> 63 != 0;
    }
  };

  /// What makes up for a wrap, in the next word.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t carry_of(bool negative) const {
    return (negative ? -1 : 1) * (std::int64_t{1} << (64 - width()));
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_digit(std::uint64_t sum, unsigned d, std::int64_t digit,
                                             Sharing sharing) const {
    REDUCEX_IMPL_NO_UNROLL
    for (; digit != 0; ++d) {
      if (d + 1 >= stride) return faults->note(Fault::sum_too_large, 0);
      const Change change = add_word(at(sum) + d, static_cast<std::uint64_t>(digit), sharing);
      digit = change.wraps() ? carry_of(digit < 0) : 0;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static Change add_word(std::uint64_t* word, std::uint64_t added,
                                                     Sharing sharing) {
#if REDUCEX_IMPL_DEVICE_PASS
    if (sharing == Sharing::team) {
      // In shared memory only 32-bit atomics are native. A 64-bit one would be a retry loop.
      auto* const halves = reinterpret_cast<unsigned*>(word);
      const auto low = static_cast<unsigned>(added);
      const unsigned over = atomicAdd(halves, low) + low < low ? 1 : 0;
      const unsigned high = static_cast<unsigned>(added >> 32) + over;
      const unsigned old = high == 0 ? 0 : atomicAdd(halves + 1, high);
      return {std::uint64_t{old} << 32, std::uint64_t{high} << 32};
    }
#endif
    if (sharing != Sharing::nobody) return {Kokkos::atomic_fetch_add(word, added), added};
    *word += added;
    return {*word - added, added};
  }
};

}  // namespace ReduceX::Impl
