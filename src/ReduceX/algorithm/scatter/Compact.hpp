#pragma once

#include <ReduceX/algorithm/scatter/DigitCells.hpp>
#include <ReduceX/number/AnyMode.hpp>
#include <ReduceX/number/Exactly.hpp>
#include <ReduceX/number/Settled.hpp>

namespace ReduceX::Impl {

/// Digit cells that may be narrowed to the compact form: a window of 96 bits, to whose last bit
/// each term is rounded. Nothing but the term decides that rounding.
template <class T>
struct Compact : DigitCells<T> {
  using Base = DigitCells<T>;
  using Format = FloatFormat<T>;
  using Bits = typename Format::Bits;
  static constexpr unsigned half = Base::compact_digit_bits;
  static constexpr std::uint64_t half_mask = (std::uint64_t{1} << half) - 1;

  Bits largest = 0;  ///< 0 for the whole range.

  void narrow_to(T magnitude) {
    largest = bit_cast<Bits>(magnitude);
    this->stride = Base::compact_stride;
    const unsigned top = Format::position(largest) + Format::precision;
    this->lowest = top > 2 * half ? top - 2 * half : 0;
  }

  /// Takes any term.
  REDUCEX_IMPL_OUT_OF_LINE void add_term(std::uint64_t sum, Bits term) const {
    if ((term & ~Format::sign_bit) > largest) return refuse(sum, term);
    add_piece(sum, {Format::negative(term), Format::mantissa(term), Format::position(term)});
  }

  /// Takes the bits of a double that is one term within the bound, or a warp's sum of such terms.
  REDUCEX_IMPL_OUT_OF_LINE void add_double(std::uint64_t sum, std::uint64_t bits) const {
    add_piece(sum, piece_of<FixedFormat<T>>(bits));
  }

  /// An accumulator counts as one term.
  KOKKOS_FUNCTION void add(std::uint64_t sum, const FixedPoint<FixedFormat<T>>& more,
                           bool subtract) const {
    const Settled<FixedFormat<T>> term(more);
    const Bits nearest = bit_cast<Bits>(more.round()) ^ (subtract ? Format::sign_bit : 0);
    if (term.special() != 0) return refuse(sum, nearest);
    if ((nearest & ~Format::sign_bit) > largest) return note_too_large(sum, nearest);
    if (term.width() == 0) return;
    const auto last = static_cast<int>(this->lowest);
    if (term.lowest_bit() < last) this->raise(sum, Base::rounded_flag);
    const std::uint64_t quarters =
        (term.bits_from(last - 2) & (half_mask << 2 | 3)) | (term.lowest_bit() < last - 2 ? 1 : 0);
    add_halves(sum, term.negative() != subtract, round_off(quarters, 2),
               term.bits_from(last + int{half}));
  }

  /// Whether three doubles can hold a sum. If so, `bits` begins with theirs.
  KOKKOS_FORCEINLINE_FUNCTION bool try_shorten(std::uint64_t sum, std::uint64_t* bits) const {
    if (largest == 0) return false;
    const std::uint64_t* const word = this->at(sum);
    const int unit = static_cast<int>(this->lowest) + Format::unit_exponent;
    constexpr std::uint64_t room = std::uint64_t{1} << 62, top_room = std::uint64_t{1} << 50;
    if (unit < -960 || unit > 800 || (word[3] & (Base::rounded_flag - 1)) != 0 ||
        ((word[0] + room) | (word[1] + room)) >> 63 != 0 || word[2] + top_room > 2 * top_room)
      return false;
    Carry<int{half}, true> carry;
    REDUCEX_IMPL_UNROLL
    for (int d = 0; d < 3; ++d) {
      const auto whole = static_cast<std::int64_t>(word[d]);
      const auto digit = static_cast<double>(d == 2 ? whole + carry.rest : carry(whole));
      bits[2 - d] =
          (Strict::of(digit) * Strict::from_bits(double_bits(false, 1, unit + d * int{half})))
              .bits();
    }
    return true;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void note_too_large(std::uint64_t sum, Bits term) const {
    this->faults->note(Fault::term_too_large, sum, Impl::exactly<double>(bit_cast<T>(term)));
  }
  KOKKOS_FORCEINLINE_FUNCTION void refuse(std::uint64_t sum, Bits term) const {
    if (!Format::is_special(term)) return note_too_large(sum, term);
    this->raise(sum, std::uint64_t{1} << Format::special_kind(term));
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_piece(std::uint64_t sum, Piece piece) const {
    std::uint64_t magnitude = piece.magnitude;
    unsigned shift = piece.position - this->lowest;
    if (piece.position < this->lowest) {
      const auto cut = static_cast<int>(0 - shift < 62 ? 0 - shift : 62);
      if (magnitude >> cut << cut != magnitude) this->raise(sum, Base::rounded_flag);
      magnitude = round_off(magnitude, cut);
      shift = 0;
    }
    add_halves(sum, piece.negative, shift < half ? magnitude << shift & half_mask : 0,
               shift < half ? magnitude >> (half - shift) : magnitude << (shift - half));
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_halves(std::uint64_t sum, bool negative, std::uint64_t low,
                                              std::uint64_t high) const {
    // With a stride that the compiler can see, this takes fewer registers.
    Base{this->words, this->faults, Base::compact_stride}.add_digits(sum, 0, negative, {low, high},
                                                                     Sharing::everybody);
  }
};

}  // namespace ReduceX::Impl
