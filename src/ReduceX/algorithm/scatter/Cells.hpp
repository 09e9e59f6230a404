#pragma once

#include <ReduceX/algorithm/scatter/Faults.hpp>
#include <ReduceX/reducer/Superaccumulator.hpp>

namespace ReduceX::Impl {

/// A cell is a window of 32-bit digits, each in a 64-bit word, and then a word of flags. A term
/// makes no carry: it adds less than 2^32 to a word, so 2^30 terms keep that within its limit.
/// That leaves a bit to see an excess by.
struct CellFormat {
  static constexpr std::int64_t rounded_flag = 1 << special_kinds;  // After one for each Special.
  static constexpr unsigned compact_stride = 4;
  /// For the whole range, in whole 32-byte sectors.
  template <class T>
  static constexpr unsigned whole_stride =
      ((FixedFormat<T>::term_bits + digit_bits - 1) / digit_bits + 4) / 4 * 4;

  REDUCEX_IMPL_FORCEINLINE static bool is_within_limit(std::int64_t word) {
    constexpr std::int64_t limit = std::int64_t{1} << 62;
    return word < limit && word > -limit;
  }
};

/// Who else may be adding to a cell.
enum class Sharing { nobody, team, everybody };

/// Exact sums that take terms by atomics which return nothing and never retry.
template <class T>
struct Cells : CellFormat {
  using Format = FloatFormat<T>;
  using Bits = typename Format::Bits;

  std::int64_t* words = nullptr;
  FaultNotes* faults = nullptr;
  std::uint64_t count = 0;
  unsigned stride = whole_stride<T>;
  unsigned lowest = 0;  ///< The position of the window's first bit.
  Bits largest = Format::infinity - 1;

  void narrow_to(T magnitude) {
    largest = bit_cast<Bits>(magnitude);
    stride = compact_stride;
    const unsigned top = Format::position(largest) + Format::precision;
    const unsigned width = (stride - 1) * digit_bits;
    lowest = top > width ? top - width : 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t* cell(std::uint64_t index) const {
    return words + index * stride;
  }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t& flags(std::uint64_t index) const {
    return cell(index)[stride - 1];
  }

  KOKKOS_FORCEINLINE_FUNCTION void note(Fault fault, std::uint64_t index, double value = 0) const {
    if (faults == nullptr) Kokkos::abort("ReduceX::ExactScatter: used before it was given cells");
    faults->note(fault, index, value);
  }

  /// What is missing from a source's cells is missing from their sums too.
  KOKKOS_FUNCTION void inherit_faults(const Cells& source) const {
    if (source.faults == nullptr || source.faults == faults) return;
    for (int kind = 0; kind < static_cast<int>(Fault::kinds); ++kind) {
      if ((source.faults->kinds >> kind & 1) == 0) continue;
      const FaultNotes::Example example = source.faults->example[kind];
      note(static_cast<Fault>(kind), example.index, example.value);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has(std::uint64_t index) const {
    if (REDUCEX_IMPL_UNLIKELY(index >= count)) note(Fault::cell_out_of_range, index);
    return index < count;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(std::uint64_t index, T term,
                                       Sharing sharing = Sharing::everybody) const {
    if (!has(index)) return;
    const auto bits = bit_cast<Bits>(term);
    if (REDUCEX_IMPL_UNLIKELY((bits & ~Format::sign_bit) > largest)) {
      if (Format::is_special(bits))
        return raise(index, std::int64_t{1} << Format::special_kind(bits));
      return note(Fault::term_too_large, index, exactly<double>(term));
    }

    std::uint64_t mantissa = Format::mantissa(bits);
    unsigned position = Format::position(bits);
    if (position < lowest) {
      // To nearest, ties to even, which depends on nothing but the term.
      const auto shift = static_cast<int>(lowest - position < 62 ? lowest - position : 62);
      if (mantissa >> shift << shift != mantissa) raise(index, rounded_flag);
      mantissa = round_off(mantissa, shift);
      position = lowest;
    }
    // Digits past the window are zero, and so are never touched.
    const Digits digits(mantissa, position - lowest);
    std::int64_t* const first = cell(index) + digits.first;
    const std::int64_t sign = Format::negative(bits) ? -1 : 1;
    if (digits.low != 0) add_word(first, sign * digits.low, sharing);
    if (digits.middle != 0) add_word(first + 1, sign * digits.middle, sharing);
    if (digits.high != 0) add_word(first + 2, sign * digits.high, sharing);
  }

  /// Adds a cell that nobody is changing, carrying as it goes, so that it counts as one term.
  KOKKOS_FUNCTION void add_cell(std::uint64_t index, const Cells& source,
                                std::uint64_t from) const {
    if (!has(index)) return;
    if (from >= source.count) return note(Fault::cell_out_of_range, from);
    if (source.stride != stride || source.largest != largest) return note(Fault::other_window, 0);
    if (!source.is_within_limit(from)) return note(Fault::too_many_terms, from);
    Carry<digit_bits, true> carry;
    for (unsigned d = 0; d + 1 < stride; ++d) {
      const std::int64_t word = source.cell(from)[d];
      const std::int64_t digit = d + 2 == stride ? word + carry.rest : carry(word);
      if (digit != 0) add_word(cell(index) + d, digit, Sharing::everybody);
    }
    if (source.flags(from) != 0) raise(index, source.flags(from));
  }

  KOKKOS_FUNCTION bool is_within_limit(std::uint64_t index) const {
    bool within = true;
    for (unsigned d = 0; d + 1 < stride; ++d) within &= CellFormat::is_within_limit(cell(index)[d]);
    return within;
  }

  /// The cell's sum and one more term, rounded.
  KOKKOS_FUNCTION T round(std::uint64_t index, T more) const {
    FixedPoint<FixedFormat<T>> sum;
    sum.add_term(bit_cast<Bits>(more));
    for (unsigned d = 0; d + 1 < stride; ++d)
      sum.add_scaled(cell(index)[d], lowest + d * digit_bits);
    sum.add_specials(static_cast<unsigned>(flags(index) & (rounded_flag - 1)));
    return round_sum(sum);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void raise(std::uint64_t index, std::int64_t flag) const {
    Kokkos::atomic_fetch_or(&flags(index), flag);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_word(std::int64_t* word, std::int64_t digit,
                                                   [[maybe_unused]] Sharing sharing) {
#if REDUCEX_IMPL_DEVICE_PASS
    if (sharing == Sharing::team) {
      // In shared memory only 32-bit atomics are native. A 64-bit one would be a retry loop.
      auto* const halves = reinterpret_cast<unsigned*>(word);
      const auto low = static_cast<unsigned>(digit);
      const unsigned carry = atomicAdd(halves, low) + low < low ? 1 : 0;
      const unsigned high = static_cast<unsigned>(digit >> digit_bits) + carry;
      if (high != 0) atomicAdd(halves + 1, high);
      return;
    }
#endif
    if (sharing == Sharing::nobody) {
      *word += digit;
    } else {
      Kokkos::atomic_add(word, digit);
    }
  }
};

}  // namespace ReduceX::Impl
