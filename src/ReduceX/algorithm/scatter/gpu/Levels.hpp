#pragma once

#include <ReduceX/algorithm/scatter/gpu/Pool.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>

namespace ReduceX::Impl {

/// Where the words of a GPU's sums lie.
struct Layout {
  std::uint64_t row_step, column_step;
  std::uint64_t offset[4];  ///< From a sum's first level to each of its words.
};

/// A GPU's cells. A sum is a few doubles, its *levels*, and a Bound. An atomic addition returns the
/// old value, which tells what it has rounded off, and that goes to the next level. An infinity or
/// a NaN stays in the first, and finite terms never make one.
///
/// When the last level loses anything, it moves to a wide cell for the rest of the step, and leaves
/// a *link* to that: a double from 1.5 * 2^1023 up, which no term below `Bound::huge` changes. So
/// each later term is lost whole, and its thread learns where the cell is. If there is no room,
/// what was lost goes to the Bound, for which no thread waits.
template <class T>
struct Levels : CellsBase {
  using Fixed = FixedFormat<T>;
  static constexpr unsigned grain = 1, last = Contents<T>::levels - 1;
  /// A sum's mark says whether its last level or Bound is in use, whether it has been counted among
  /// the losers, and how long it stays favoured.
  static constexpr unsigned is_deep = 0x80, is_counted = 0x40, favoured_steps = 15;

  alignas(128) Layout layout;
  Numbering numbering;
  std::uint64_t* words;
  std::uint8_t* marks;
  /// They are tried in this order. The first is for favoured sums, and scatters share the last.
  enum Which : unsigned { reserved, open, common, pool_count };
  Pool<T> pools[pool_count];

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t offset(std::uint64_t sum) const {
    return numbering.offset(sum, layout.row_step, layout.column_step);
  }

  REDUCEX_IMPL_OUT_OF_LINE void add_double(std::uint64_t sum, std::uint64_t term) {
    add_from(0, sum, term);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add_from(unsigned level, std::uint64_t sum, std::uint64_t term) {
    REDUCEX_IMPL_NO_UNROLL
    for (; level < last && !Binary64::is_zero(term); ++level) add_to(place(sum, level), term);
    if (Binary64::is_zero(term)) return;
    const unsigned marked = mark(sum);
    const std::uint64_t old = add_to(place(sum, last), term, /*is_last=*/true);
    if (Binary64::is_zero(old)) set_marks(sum, is_deep);
    if (!Binary64::is_zero(term)) spill(sum, marked, old, piece_of<Fixed>(term), Bound::of(term));
  }
  REDUCEX_IMPL_OUT_OF_LINE void add_rest(std::uint64_t sum, Piece piece, std::uint64_t bound) {
    set_marks(sum, is_deep);
    if (piece.magnitude == 0) return void(add_to(place(sum, last + 1), bound));
    spill(sum, mark(sum), Impl::peek(*place(sum, last)), piece, bound);
  }

  /// Another scatter cannot tell whether what was dropped will matter, so an export favours a sum.
  KOKKOS_FUNCTION void read(std::uint64_t sum, Contents<T>& contents, bool exports) {
    const WideCell<T>* const cell = load(sum, contents.front, contents.dropped);
    if (cell != nullptr)
      contents.rest.add_digits(reinterpret_cast<const std::int64_t*>(cell->digit));
    if (exports && (cell != nullptr || contents.dropped != 0)) favour(sum);
  }

  KOKKOS_FORCEINLINE_FUNCTION void round(std::uint64_t sum, unsigned /*count*/, T* target,
                                         std::uint64_t /*step*/, bool adds, bool stores) {
    [[maybe_unused]] const OwnArithmetic arithmetic{};
    if (!stores && (mark(sum) & is_deep) == 0) return;
    FewDoubles<3> front{};
    std::uint64_t dropped = 0;
    const WideCell<T>* const cell = load(sum, front, dropped);
    const Strict bound =
        Strict::from_bits(dropped) + Strict::from_bits(cell != nullptr ? cell->kept : 0);
    if (!stores && bound.is_zero()) return;
    const T more = adds ? *target : T{};
    T result;
    if (REDUCEX_IMPL_UNLIKELY(!try_prove(front, as_double(more), bound, result))) {
      if (!bound.is_zero()) favour(sum);
      result = bit_cast<T>(round_in_doubt(sum, bit_cast<typename Fixed::Term>(more)));
    }
    if (stores) *target = result;
  }

  KOKKOS_FORCEINLINE_FUNCTION void clear(std::uint64_t sum, unsigned /*count*/, bool ends_step) {
    const unsigned marked = mark(sum), steps = marked & favoured_steps;
    std::uint64_t* const first = words + offset(sum);
    for (unsigned k = 0; k < last; ++k) first[layout.offset[k]] = 0;
    if (!REDUCEX_IMPL_UNLIKELY(marked != 0)) return;
    if (WideCell<T>* const cell = linked(*place(sum, last))) cell->free();
    *place(sum, last) = *place(sum, last + 1) = 0;
    mark(sum) = static_cast<std::uint8_t>(steps - (ends_step && steps != 0 ? 1 : 0));
    if (ends_step && steps == 1) Kokkos::atomic_add(&notes.usage.favoured, ~std::uint64_t{0});
  }

 private:
  /// A link counts words from `words`. This is that of the distance 0.
  static constexpr std::uint64_t own_link = Binary64::infinity - Binary64::hidden_bit / 4;

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t* place(std::uint64_t sum, unsigned word) const {
    return Impl::in_global(words) + offset(sum) + layout.offset[word];
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t number(std::uint64_t sum) const {
    return numbering.offset(sum, numbering.columns, 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint8_t& mark(std::uint64_t sum) const {
    return Impl::in_global(marks)[number(sum)];
  }
  KOKKOS_FORCEINLINE_FUNCTION static bool is_link(std::uint64_t level) {
    return level >> 51 == own_link >> 51;
  }
  KOKKOS_FORCEINLINE_FUNCTION WideCell<T>* linked(std::uint64_t level) const {
    const auto address = reinterpret_cast<std::uintptr_t>(words) + 8 * (level - own_link);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return is_link(level) ? reinterpret_cast<WideCell<T>*>(address) : nullptr;
  }

  /// Returns the sum's wide cell, if it has one.
  template <class Front>
  KOKKOS_FORCEINLINE_FUNCTION const WideCell<T>* load(std::uint64_t sum, Front& front,
                                                      std::uint64_t& dropped) const {
    for (unsigned k = 0; k < last; ++k) front.level[k] = Strict::from_bits(*place(sum, k));
    if ((mark(sum) & is_deep) == 0) return nullptr;
    dropped = *place(sum, last + 1);
    const WideCell<T>* const cell = linked(*place(sum, last));
    front.level[last] = Strict::from_bits(cell != nullptr ? cell->level : *place(sum, last));
    return cell;
  }

  /// Returns those of the bits that the sum had before.
  KOKKOS_FORCEINLINE_FUNCTION unsigned set_marks(std::uint64_t sum, unsigned bits) {
    const unsigned shift = number(sum) % 4 * 8;
    auto* const four = reinterpret_cast<unsigned*>(Impl::in_global(marks)) + number(sum) / 4;
    return Kokkos::atomic_fetch_or(four, bits << shift) >> shift & bits;
  }
  /// Several threads may read one sum, and only the first counts it.
  KOKKOS_FORCEINLINE_FUNCTION void favour(std::uint64_t sum) {
    if (set_marks(sum, favoured_steps) == 0)
      Kokkos::atomic_add(&notes.usage.favoured, std::uint64_t{1});
  }

  /// Returns the old value, and leaves what was lost in `term`. That is all of it at an overflow,
  /// or where a last level is a link or would look like one.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t add_to(std::uint64_t* level, std::uint64_t& term,
                                                          bool is_last = false) {
    [[maybe_unused]] const OwnArithmetic arithmetic{};
    const Strict added = Strict::from_bits(term);
#if REDUCEX_IMPL_DEVICE_PASS && defined(REDUCEX_IMPL_HAS_GPU)
    // Where doubles are flushed, the compiler may make the atomic a loop that flushes too.
    if (Binary64::exponent(term) < Bound::huge && !gpu_flushes_doubles()) {
      const Strict old =
          Strict::of(Gpu::VendorDevice::add(reinterpret_cast<double*>(level), added.value));
      term = Binary64::is_special(old.bits()) ? 0 : lost_by_sum(old, added, old + added).bits();
      return old.bits();
    }
#endif
    for (std::uint64_t seen = Impl::peek(*level);;) {
      Strict total = Strict::from_bits(seen);
      const std::uint64_t lost = two_sum(total, added).bits(), expected = seen;
      const bool has_special = Binary64::is_special(seen) || Binary64::is_special(term);
      if ((Binary64::is_special(lost) && !has_special) ||
          (is_last && (is_link(seen) || is_link(total.bits()))))
        return seen;
      seen = Kokkos::atomic_compare_exchange(level, expected, total.bits());
      if (seen == expected) return term = has_special ? 0 : lost, seen;
    }
  }

  /// Takes what the last level, which was `old`, has lost. One sum in 256 is counted for all.
  KOKKOS_FORCEINLINE_FUNCTION void spill(std::uint64_t sum, unsigned marked, std::uint64_t old,
                                         Piece piece, std::uint64_t bound) {
    if (sum * Pool<T>::golden >> 56 == 0 && (marked & is_counted) == 0 &&
        set_marks(sum, is_counted) == 0)
      Kokkos::atomic_add(Impl::in_global(&notes.usage.losers), std::uint64_t{256});
    WideCell<T>* const cell =
        linked(is_link(old) ? old : widen(sum, (marked & favoured_steps) != 0));
    add_to(Impl::in_global(cell != nullptr ? &cell->kept : place(sum, last + 1)), bound);
    if (cell != nullptr) Impl::in_global(cell)->row().add(piece);
  }

  /// Returns the last level, a link unless there is no room. Threads that race for one sum may
  /// claim different cells, and those that do not get to link theirs give it back.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t widen(std::uint64_t sum, bool is_favoured) {
    Usage& usage = notes.usage;
    std::uint64_t* const level = place(sum, last);
    bool is_new = false;
    WideCell<T>* cell = nullptr;
    unsigned next = is_favoured ? reserved : open;
    REDUCEX_IMPL_NO_UNROLL
    for (const unsigned end = (usage.flags & Usage::is_crowded) != 0 ? open : pool_count;
         cell == nullptr && next != end; ++next)
      cell = pools[next].claim(number(sum), reinterpret_cast<std::uintptr_t>(level),
                               next == reserved ? nullptr : &usage.flags, is_new);
    // The last slots of a table would take many tries.
    const std::uint64_t slots = pools[open].slots;
    if (cell == nullptr ||
        (is_new && next == open + 1 && slots < numbering.rows * numbering.columns &&
         Kokkos::atomic_fetch_add(&usage.claims, std::uint64_t{1}) >= slots - slots / 8))
      usage.raise(Usage::is_crowded);
    if (cell == nullptr) return Impl::peek(*level);
    const std::uint64_t link =
        own_link + static_cast<std::uint64_t>(
                       static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(cell) -
                                                 reinterpret_cast<std::uintptr_t>(words)) /
                       8);
    std::uint64_t seen = 0;
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t expected = 0; !is_link(seen); expected = seen) {
      seen = Kokkos::atomic_compare_exchange(level, expected, link);
      if (seen == expected) return cell->level = seen, link;
    }
    if (seen != link && is_new) *static_cast<volatile std::uint64_t*>(&cell->owner) = 0;
    return seen;
  }

  /// Fails for a sum that is anywhere near doubt, as it allows for a Bound's slack twice over. The
  /// constant stands in for a product that is flushed.
  KOKKOS_FORCEINLINE_FUNCTION static bool try_prove(const FewDoubles<3>& front, Strict more,
                                                    Strict bound, T& result) {
    StrictEstimate sum{front.level[0], front.level[1], {}};
    if (!more.is_zero()) sum.add(more);
    sum.normalize();
    if (!bound.is_zero())
      bound = bound * Strict::of(1 << 2 * Bound::slack_bits) + Strict::of(0x1p-998);
    return Refinement<StrictArithmetic>{sum}.add_and_round({front.level[2], {}, bound}, result);
  }

  REDUCEX_IMPL_OUT_OF_LINE typename Fixed::Term round_in_doubt(std::uint64_t sum,
                                                               typename Fixed::Term more) {
    Contents<T> contents;
    read(sum, contents, false);
    T result;
    if (!contents.round(bit_cast<T>(more), result)) notes.faults.note(Fault::in_doubt);
    return bit_cast<typename Fixed::Term>(result);
  }
};

}  // namespace ReduceX::Impl
