#pragma once

// What a host's cells and a GPU's have in common. A *cell* has a *sum* for each component.

#include <ReduceX/algorithm/scatter/Faults.hpp>
#include <ReduceX/call/Shape.hpp>
#include <ReduceX/number/Exactly.hpp>
#include <ReduceX/number/ThreadSum.hpp>

namespace ReduceX::Impl {

/// A *bound* stands for pieces of a sum that were dropped. It is the bits of a double, and bounds
/// are merged by adding those. A finite one is the rounded sum of the pieces' magnitudes. An
/// infinity says that some pieces were huge, and all those had its sign. A NaN bounds nothing.
struct Bound {
  /// The exponent field of 2^960. A lesser term, or a warp's sum of such, overflows no double that
  /// it is added to, as it is under half a unit of the largest.
  static constexpr unsigned huge = Binary64::special_exponent - 64;
  /// Each addition makes a bound too small by a factor of at most 1 + 2^-53. This many bits cover a
  /// chain of 2^56 of them, which would take one address years.
  static constexpr unsigned slack_bits = 12;

  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t of(std::uint64_t piece) {
    return Binary64::exponent(piece) < huge ? piece & ~Binary64::sign_bit
                                            : (piece & Binary64::sign_bit) | Binary64::infinity;
  }
};

/// All that one sum holds, as it moves between scatters, or is rounded in doubt.
template <class T>
struct Contents {
  using Fixed = FixedFormat<T>;
  static constexpr int levels = std::is_same_v<T, double> ? 3 : 2;

  FewDoubles<levels> front{};  ///< The first may be special.
  std::uint64_t dropped = 0;   ///< A Bound.
  FixedPoint<Fixed> rest;

  /// Moves the front to the rest.
  KOKKOS_FUNCTION FixedPoint<Fixed>& gather() {
    REDUCEX_IMPL_NO_UNROLL
    for (int k = 0; k < levels; ++k) {
      const std::uint64_t bits = Impl::shift_out(front.level).bits();
      Binary64::is_special(bits) ? rest.add_special(Binary64::special_kind(bits))
                                 : rest.add(piece_of<Fixed>(bits));
    }
    return rest;
  }

  /// Rounds this and one more term, which spoils this. Returns whether the result is certain, as it
  /// is if both ends of the bound round alike. Beside huge pieces, 2^1022 covers the others.
  KOKKOS_FUNCTION bool round(T more, T& result) {
    using Bits = typename Fixed::Term;
    gather().add_term(bit_cast<Bits>(more));
    const bool is_exact = dropped == 0 || rest.specials() != 0,
               has_huge = Binary64::is_special(dropped);
    const unsigned top =
        has_huge ? Binary64::special_exponent - 3 : Binary64::position(dropped) + Bound::slack_bits;
    const unsigned position =
        top + Binary64::precision - unsigned{Fixed::unit_exponent - Binary64::unit_exponent};
    if (!is_exact) rest.add(Piece{true, 1, position});
    result = rest.round();
    if (is_exact) return true;
    rest.add(Piece{false, 2, position});
    return bit_cast<Bits>(rest.round()) == bit_cast<Bits>(result) &&
           (!has_huge || bit_cast<Bits>(result) == dropped);
  }

  /// Whether this is above about 2^40 times the largest term. Only merges can make it so.
  KOKKOS_FUNCTION bool has_outgrown() const {
    constexpr unsigned most =
        Binary64::special_exponent / 2 + std::numeric_limits<T>::max_exponent + 40;
    const std::uint64_t top = front.level[0].bits();
    return Piece::of(rest.word(Fixed::words - 1), 0).magnitude > 256 ||
           (Binary64::exponent(top) > most && !Binary64::is_special(top));
  }
};

/// What a step has asked of a GPU's cells.
struct Usage {
  enum Flag : std::uint64_t { is_crowded = 1, has_inherited = 2 };
  std::uint64_t flags;
  std::uint64_t claims;    ///< Of the open pool's slots.
  std::uint64_t losers;    ///< An estimate of how many sums their levels could not hold.
  std::uint64_t favoured;  ///< How many sums have first call on a slot. This outlasts the step.
  int rows_apart;  ///< Positive if neighbouring lanes mostly added rows that are not neighbours.

  KOKKOS_FORCEINLINE_FUNCTION void raise(Flag flag) {
    if ((flags & flag) == 0) Kokkos::atomic_fetch_or(&flags, std::uint64_t{flag});
  }
  /// One sum in a thousand has a say.
  KOKKOS_FORCEINLINE_FUNCTION void sample(std::uint64_t sum, int is_apart) {
    if (static_cast<std::uint32_t>(sum) * 0x9e3779b9U >> 22 == 0)
      Kokkos::atomic_add(Impl::in_global(&rows_apart), is_apart);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool may_have_bounds() const {
    return (flags & (is_crowded | has_inherited)) != 0;
  }
};

struct Notes {
  Usage usage;
  FaultNotes faults;
};

/// The start of either kind of cells, in their own memory. Both kinds have these members:
///
///   grain                            how many neighbouring sums `round` and `clear` take at once
///   add_double(sum, bits)            adds any double that is a whole number of T's units
///   add_rest(sum, piece, bound)      adds a piece that no double holds, or else a Bound
///   read(sum, contents, exports)     gives what a sum holds, to round it or for another scatter
///   round(first, count, target, step, adds, stores)   notes a doubt, or fills `target[k * step]`
///   clear(first, count, ends_step)
///
/// Any thread may add at any time. The others need sums that nobody is changing.
struct CellsBase {
  Notes notes;
  Shape shape;  ///< Its strides lead to the number of a cell's first sum.

  REDUCEX_IMPL_OUT_OF_LINE std::uint64_t sum_of(std::uint64_t cell) const {
    return shape.offset(cell);
  }
};

/// Sum number `row << bits | column`. A GPU's columns are a short last dimension or the components.
struct Numbering {
  std::uint64_t rows = 0;
  unsigned columns = 1, bits = 0;

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t column(std::uint64_t sum) const {
    return sum & ((1U << bits) - 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t offset(std::uint64_t sum, std::uint64_t row_step,
                                                   std::uint64_t column_step) const {
    return (sum >> bits) * row_step + column(sum) * column_step;
  }
};

}  // namespace ReduceX::Impl
