#pragma once

#include <ReduceX/algorithm/scatter/Compact.hpp>
#include <ReduceX/algorithm/scatter/Levels.hpp>
#include <ReduceX/algorithm/scatter/Shape.hpp>
#include <ReduceX/collective/WarpRuns.hpp>

namespace ReduceX::Impl {

template <class T>
struct StoredCells;

/// What a kernel knows of a set of cells, which are either levels with a pool, or digits.
///
/// A *cell* is a user's row-major number. Its *place* is where it is stored, as a rule in the
/// order of the user's View, so that a warp touches no more memory than with plain atomics.
/// A cell has a *sum* for each component, and those are numbered from place * components.
template <class T>
struct Cells {
  using Fixed = FixedFormat<T>;
  using Bits = typename FloatFormat<T>::Bits;

  Compact<T> digits;
  Levels<T> levels;
  /// A copy of this in the cells' memory, for what a kernel seldom does.
  const StoredCells<T>* stored = nullptr;
  std::uint64_t size = 0;
  unsigned components = 1;
  bool has_levels = false;
  bool is_flat = true;  ///< Whether each cell is its own place.
  /// The magnitudes, as bits, that need no care: from `least` to `least + span`.
  Bits least = 0, span = 0;

  void find_plain_terms() {
    using Format = FloatFormat<T>;
    constexpr unsigned top = std::is_same_v<T, double> ? Levels<T>::huge : Format::special_exponent;
    // Widening a float could flush a subnormal.
    const unsigned lowest =
        has_levels ? (std::is_same_v<T, double> ? 0 : 1) : std::max(digits.lowest, 1U);
    const Bits largest = (Bits{top} << Format::fraction_bits) - 1;
    const Bits most = has_levels ? largest : std::min(largest, digits.largest);
    least = Bits{lowest} << Format::fraction_bits;
    span = most - least;
    if (most < least) least = Format::sign_bit, span = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION FaultNotes* faults() const { return digits.faults; }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t sums() const { return size * components; }

  KOKKOS_FORCEINLINE_FUNCTION void note(Fault fault, std::uint64_t index) const {
    note_in(faults(), fault, index);
  }

  /// Whether the cell exists. If not, that is noted.
  KOKKOS_FORCEINLINE_FUNCTION bool has(std::uint64_t cell) const {
    if (REDUCEX_IMPL_UNLIKELY(cell >= size)) note(Fault::cell_out_of_range, cell);
    return cell < size;
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t place(std::uint64_t cell) const {
    return is_flat ? cell : stored->place(cell);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(std::uint64_t sum, Bits term) const {
    const Bits magnitude = term & ~FloatFormat<T>::sign_bit;
    if (REDUCEX_IMPL_UNLIKELY(static_cast<Bits>(magnitude - least) > span)) {
      if (magnitude == 0) return;
      return has_levels ? stored->cells.levels.add_any(sum, levels.widen(term))
                        : stored->cells.digits.add_term(sum, term);
    }
    FewDoubles<int{Levels<T>::count} - 1> run{{Strict::of(bit_cast<T>(term))}};
#if REDUCEX_IMPL_DEVICE_PASS && defined(REDUCEX_IMPL_HAS_GPU)
    if (!Gpu::sum_runs<Gpu::VendorDevice>(digits.words + sum, run)) return;
#endif
    const std::uint64_t large = run.level[0].bits(),
                        small = run.levels == 2 && REDUCEX_IMPL_DEVICE_PASS
                                    ? run.level[run.levels - 1].bits()
                                    : 0;
    if (!REDUCEX_IMPL_UNLIKELY(!has_levels)) return levels.add(sum, large, small);
    stored->cells.digits.add_double(sum, large);
    if (small != 0) stored->cells.digits.add_double(sum, small);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add(std::uint64_t sum, const ThreadSum<Fixed>& more,
                                       bool subtract) const {
    has_levels ? levels.add(sum, more, subtract) : digits.add(sum, more.words(), subtract);
  }

  /// Adds a cell that nobody is changing.
  KOKKOS_FUNCTION void add_cell(std::uint64_t to, const Cells& source, std::uint64_t from) const {
    if (!has(to)) return;
    if (from >= source.size) return note(Fault::cell_out_of_range, from);
    if (source.digits.largest != digits.largest) return note(Fault::other_window, 0);
    to = place(to) * components;
    from = source.place(from) * components;
    for (const std::uint64_t end = to + components; to < end; ++to, ++from) {
      if (!has_levels) {
        digits.add_words(to, source.digits.at(from), Sharing::everybody);
        continue;
      }
      // All is read before anything is added, since the two may be one sum.
      std::uint64_t front[Levels<T>::count];
      for (unsigned k = 0; k < levels.count; ++k) front[k] = *source.levels.at(from, k);
      if (const std::uint64_t slot = source.levels.slot_of(from); slot != WidePool<T>::none)
        levels.add_words(to, source.levels.pool->cells.at(slot));
      levels.add_front(to, front);
    }
  }

  /// Zeros a sum that nobody is changing. If it is wide, it keeps its slot until the next reset.
  KOKKOS_FUNCTION void clear(std::uint64_t sum) const {
    if (!has_levels) return digits.clear(sum);
    if (const std::uint64_t slot = levels.slot_of(sum); slot != WidePool<T>::none)
      levels.pool->cells.clear(slot);
    for (unsigned k = 0; k < levels.count - (levels.is_wide(sum) ? 1 : 0); ++k)
      *levels.at(sum, k) = 0;
  }

  /// A sum and one more term, rounded. With `Drain`, it leaves the sum zero and frees its slot.
  template <bool Drain>
  KOKKOS_FORCEINLINE_FUNCTION T round(std::uint64_t sum, Bits more) const {
    std::uint64_t bits[4] = {0, 0, 0, levels.widen(more)};
    if (has_levels) {
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < levels.count; ++k) bits[k] = *levels.at(sum, k);
    }
    T result;
    if (REDUCEX_IMPL_UNLIKELY(!(has_levels || digits.try_shorten(sum, bits)) ||
                              !Impl::try_round_doubles(bits, result)))
      result = bit_cast<T>(stored->round(sum, more, Drain));
    if constexpr (Drain) {
      if (!has_levels) digits.clear(sum);
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < levels.count; ++k) {
        if (has_levels && (k + 1 < levels.count || bits[k] != 0)) *levels.at(sum, k) = 0;
      }
    }
    return result;
  }

  /// Called for every sum at once, this zeros them all and empties the pool. It searches for no
  /// slot, so it serves also when the pool has run out.
  KOKKOS_FUNCTION void discard(std::uint64_t sum) const {
    if (!has_levels) return digits.clear(sum);
    const WidePool<T>& pool = *levels.pool;
    if (pool.is_full_size ? levels.is_wide(sum) : sum < pool.slots && pool.owners[sum] != 0)
      pool.free(sum);
    for (unsigned k = 0; k < levels.count; ++k) *levels.at(sum, k) = 0;
  }

 private:
  REDUCEX_IMPL_OUT_OF_LINE static void note_in(FaultNotes* notes, Fault fault,
                                               std::uint64_t index) {
    if (notes == nullptr) Kokkos::abort("ReduceX::ExactScatter: used before it was given cells");
    notes->note(fault, index);
  }
};

template <class T>
struct StoredCells {
  using Bits = typename Cells<T>::Bits;
  Cells<T> cells;
  Shape shape;

  REDUCEX_IMPL_OUT_OF_LINE std::uint64_t place(std::uint64_t cell) const {
    return shape.offset(cell);
  }

  /// The way for any sum. With `drain`, it frees the sum's slot.
  REDUCEX_IMPL_OUT_OF_LINE Bits round(std::uint64_t sum, Bits more, bool drain) const {
    const Levels<T>& levels = cells.levels;
    FixedPoint<FixedFormat<T>> total;
    total.add_term(more);
    cells.has_levels ? levels.add_to(total, sum) : cells.digits.add_to(total, sum);
    if (drain && cells.has_levels && levels.is_wide(sum)) levels.pool->free(levels.slot_of(sum));
    return bit_cast<Bits>(total.round());
  }
};

}  // namespace ReduceX::Impl
