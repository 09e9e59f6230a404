#pragma once

#include <ReduceX/algorithm/scatter/gpu/Pool.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>

namespace ReduceX::Impl {

/// Where the words of a GPU's sums lie.
struct Layout {
  std::uint64_t row_step, column_step;
  std::uint64_t offset[4];  ///< From a sum's first level to each of its words.
};

/// A GPU's cells. A sum is a few doubles, its *levels*, and a *tag*. An atomic addition returns the
/// old value, which tells what it has rounded off, and that goes to the next level. An infinity or
/// a NaN stays in the first, and finite terms never make one.
///
/// The first time that the last level loses anything, the tag is decided for the rest of the step.
/// It becomes the address of a wide cell, with the sign bit set; or if there is no room, a Bound.
template <class T>
struct Levels : CellsBase {
  using Fixed = FixedFormat<T>;
  static constexpr unsigned grain = 1, last = Contents<T>::levels - 1;
  /// A sum's mark says whether its last level or tag is in use, and how long it stays favoured.
  static constexpr unsigned is_deep = 0x80, favoured_steps = 15;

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

  /// In line, this would take fewer registers, but keep the compiler from unrolling a user's loops.
  REDUCEX_IMPL_OUT_OF_LINE void add_double(std::uint64_t sum, std::uint64_t term,
                                           unsigned level = 0) {
    std::uint64_t* const first = Impl::in_global(words) + offset(sum);
    const std::uint64_t own = number(sum);
    REDUCEX_IMPL_NO_UNROLL
    for (; level <= last && !Binary64::is_zero(term); ++level) {
      if (add_to(first + layout.offset[level], term) && level == last) set_marks(own, is_deep);
    }
    if (!Binary64::is_zero(term))
      spill(first + layout.offset[last + 1], own, piece_of<Fixed>(term), Bound::of(term));
  }
  REDUCEX_IMPL_OUT_OF_LINE void add_rest(std::uint64_t sum, Piece piece, std::uint64_t bound) {
    spill(words + offset(sum) + layout.offset[last + 1], number(sum), piece, bound);
  }

  /// Another scatter cannot tell whether what was dropped will matter, so an export favours a sum.
  KOKKOS_FUNCTION void read(std::uint64_t sum, Contents<T>& contents, bool exports) {
    const std::uint64_t tag = load(sum, contents.front);
    const WideCell<T>* const cell = wide_cell(tag);
    contents.dropped = cell != nullptr ? cell->dropped : tag;
    if (cell != nullptr)
      contents.rest.add_digits(reinterpret_cast<const std::int64_t*>(cell->digit));
    if (exports && tag != 0) favour(sum);
  }

  KOKKOS_FORCEINLINE_FUNCTION void round(std::uint64_t sum, unsigned /*count*/, T* target,
                                         std::uint64_t /*step*/, bool adds, bool stores) {
    [[maybe_unused]] const OwnArithmetic arithmetic{};
    FewDoubles<3> front{};
    const std::uint64_t tag = load(sum, front);
    if (!stores && tag == 0) return;
    const WideCell<T>* const cell = wide_cell(tag);
    const Strict bound = cell != nullptr
                             ? Strict::from_bits(cell->kept) + Strict::from_bits(cell->dropped)
                             : Strict::from_bits(tag);
    const T more = adds ? *target : T{};
    T result;
    if (REDUCEX_IMPL_UNLIKELY(
            !try_prove(front, Strict::of(Impl::exactly<double>(more)), bound, result))) {
      if (tag != 0) favour(sum);
      result = bit_cast<T>(round_in_doubt(sum, bit_cast<typename Fixed::Term>(more)));
    }
    if (stores) *target = result;
  }

  KOKKOS_FORCEINLINE_FUNCTION void clear(std::uint64_t sum, unsigned /*count*/, bool ends_step) {
    std::uint64_t* const first = words + offset(sum);
    const unsigned marked = mark(sum), steps = marked & ~is_deep;
    for (unsigned k = 0; k < last; ++k) first[layout.offset[k]] = 0;
    if (!REDUCEX_IMPL_UNLIKELY(marked != 0)) return;
    if (WideCell<T>* const cell = wide_cell(first[layout.offset[last + 1]])) cell->free();
    first[layout.offset[last]] = first[layout.offset[last + 1]] = 0;
    mark(sum) = static_cast<std::uint8_t>(steps - (ends_step && steps != 0 ? 1 : 0));
    if (ends_step && steps == 1) Kokkos::atomic_add(&notes.usage.favoured, ~std::uint64_t{0});
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t number(std::uint64_t sum) const {
    return numbering.offset(sum, numbering.columns, 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint8_t& mark(std::uint64_t sum) const {
    return marks[number(sum)];
  }
  KOKKOS_FORCEINLINE_FUNCTION static WideCell<T>* wide_cell(std::uint64_t tag) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return tag >> 62 == 2 ? reinterpret_cast<WideCell<T>*>(tag ^ Binary64::sign_bit) : nullptr;
  }

  /// Returns the tag.
  template <class Front>
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t load(std::uint64_t sum, Front& front) const {
    const std::uint64_t* const first = words + offset(sum);
    for (unsigned k = 0; k < last; ++k) front.level[k] = Strict::from_bits(first[layout.offset[k]]);
    if ((mark(sum) & is_deep) == 0) return 0;
    front.level[last] = Strict::from_bits(first[layout.offset[last]]);
    return first[layout.offset[last + 1]];
  }

  /// Returns the bits that sum `number` had before.
  KOKKOS_FORCEINLINE_FUNCTION unsigned set_marks(std::uint64_t number, unsigned bits) {
    const unsigned shift = number % 4 * 8;
    auto* const four = reinterpret_cast<unsigned*>(Impl::in_global(marks)) + number / 4;
    return Kokkos::atomic_fetch_or(four, bits << shift) >> shift & bits;
  }

  /// Several threads may read one sum, and only the first counts it.
  KOKKOS_FORCEINLINE_FUNCTION void favour(std::uint64_t sum) {
    if (set_marks(number(sum), favoured_steps) == 0)
      Kokkos::atomic_add(&notes.usage.favoured, std::uint64_t{1});
  }

  /// Leaves what was lost in `term`: all of it at an overflow. Returns whether the level was zero.
  KOKKOS_FORCEINLINE_FUNCTION static bool add_to(std::uint64_t* level, std::uint64_t& term) {
    [[maybe_unused]] const OwnArithmetic arithmetic{};
    const Strict added = Strict::from_bits(term);
#if REDUCEX_IMPL_DEVICE_PASS && defined(REDUCEX_IMPL_HAS_GPU)
    // Where doubles are flushed, the compiler may make the atomic a loop that flushes too.
    if (Binary64::exponent(term) < Bound::huge && !gpu_flushes_doubles()) {
      const Strict old =
          Strict::of(Gpu::VendorDevice::add(reinterpret_cast<double*>(level), added.value));
      term = Binary64::is_special(old.bits()) ? 0 : lost_by_sum(old, added, old + added).bits();
      return old.is_zero();
    }
#endif
    for (std::uint64_t seen = Impl::peek(*level);;) {
      Strict total = Strict::from_bits(seen);
      const std::uint64_t lost = two_sum(total, added).bits(), expected = seen;
      const bool has_special = Binary64::is_special(seen) || Binary64::is_special(term);
      if (Binary64::is_special(lost) && !has_special) return false;
      seen = Kokkos::atomic_compare_exchange(level, expected, total.bits());
      if (seen == expected) return term = has_special ? 0 : lost, Binary64::is_zero(seen);
    }
  }

  /// `bound` is that of `piece`, or if that is zero, an inherited one.
  KOKKOS_FORCEINLINE_FUNCTION void spill(std::uint64_t* tag, std::uint64_t number, Piece piece,
                                         std::uint64_t bound) {
    const unsigned marked = Impl::in_global(marks)[number];
    const std::uint64_t flags = notes.usage.flags, seen = Impl::peek(*tag);
    WideCell<T>* const cell = wide_cell(seen != 0 ? seen : decide(tag, number, marked, flags));
    add_bound(cell == nullptr ? tag : piece.magnitude != 0 ? &cell->kept : &cell->dropped, bound);
    if (cell != nullptr) Impl::in_global(cell)->row().add(piece);
  }

  /// Nothing waits for this.
  KOKKOS_FORCEINLINE_FUNCTION static void add_bound(std::uint64_t* place, std::uint64_t bound) {
#if REDUCEX_IMPL_DEVICE_PASS && defined(REDUCEX_IMPL_HAS_GPU)
    if (!gpu_flushes_doubles())
      return void(Gpu::VendorDevice::add(reinterpret_cast<double*>(Impl::in_global(place)),
                                         Strict::from_bits(bound).value));
#endif
    add_to(place, bound);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t decide(std::uint64_t* tag, std::uint64_t number,
                                                   unsigned marked, std::uint64_t flags) {
    Usage& usage = notes.usage;
    const auto key = reinterpret_cast<std::uintptr_t>(tag);
    if ((marked & is_deep) == 0) set_marks(number, is_deep);
    bool is_new = false;
    WideCell<T>* cell = nullptr;
    unsigned next = (marked & ~is_deep) != 0 ? reserved : open;
    REDUCEX_IMPL_NO_UNROLL
    for (const unsigned end = (flags & Usage::is_crowded) != 0 ? open : pool_count;
         cell == nullptr && next != end; ++next)
      cell = pools[next].claim(number, key, next == reserved ? nullptr : &usage.flags, is_new);
    // The last slots of a table would take many tries.
    const std::uint64_t slots = pools[open].slots;
    if (cell == nullptr ||
        (is_new && next == open + 1 && slots < numbering.rows * numbering.columns &&
         Kokkos::atomic_fetch_add(&usage.claims, std::uint64_t{1}) >= slots - slots / 8))
      usage.raise(Usage::is_crowded);

    const std::uint64_t own =
        cell == nullptr ? 1 : reinterpret_cast<std::uintptr_t>(cell) | Binary64::sign_bit;
    const std::uint64_t other = Kokkos::atomic_compare_exchange(tag, std::uint64_t{0}, own);
    if (other == 0 && key * Pool<T>::golden >> 58 == 0)
      Kokkos::atomic_add(&usage.losers, std::uint64_t{64});
    if (other != 0 && other != own && is_new)
      *static_cast<volatile std::uint64_t*>(&cell->owner) = 0;
    return other == 0 ? own : other;
  }

  /// Fails for a sum that is anywhere near doubt: the margin is 2^12 times wider than a Bound's
  /// slack. Its other parts cover the rounding of the ends, and a product that is flushed.
  KOKKOS_FORCEINLINE_FUNCTION static bool try_prove(FewDoubles<3> sum, Strict more, Strict bound,
                                                    T& result) {
    if (!more.is_zero()) {
      for (Strict& level : sum.level) more = two_sum(level, more);
      bound = bound + StrictArithmetic::magnitude(more);
    }
    const Strict low = sum.level[2];
    if (Binary64::is_zero(bound.bits() | low.bits()))
      return FewDoubles<2>{{sum.level[0], sum.level[1]}}.try_round(result);
    const Strict margin = bound.is_zero()
                              ? bound
                              : bound * Strict::of(0x1p24) +
                                    StrictArithmetic::magnitude(low) * Strict::of(0x1p-50) +
                                    Strict::of(0x1p-998);
    T above;
    return FewDoubles<3>{{sum.level[0], sum.level[1], low - margin}}.try_round(result) &&
           FewDoubles<3>{{sum.level[0], sum.level[1], low + margin}}.try_round(above) &&
           bit_cast<typename Fixed::Term>(result) == bit_cast<typename Fixed::Term>(above);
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
